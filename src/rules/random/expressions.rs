//! Random expressions of each kind. Each can stand as an operand without more parentheses.

use super::{Author, Extra};
use crate::ground::Play;

impl Author {
    pub(super) fn site(&mut self, depth: u32) -> String {
        let roll = self.rng.u32(..12);
        match roll {
            0 if depth > 0 && !self.sites.is_empty() => {
                format!("(if {} then {} else {})", self.condition(depth - 1), self.site(0), self.site(0))
            }
            1 if depth > 0 && self.has(Extra::Mark) && self.risks() => "mark".into(),
            1 if self.has(Extra::Mark) && !self.sites.is_empty() => {
                format!("(if mark == empty then {} else mark)", self.site(0))
            }
            2 if depth > 0 && self.risks() => format!("{}[{}]", self.site_list(depth - 1), self.number(0)),
            2 if depth > 0 && self.lopsided => {
                format!("({} + sites)[{} % 3]", self.site_list(depth - 1), self.number(0))
            }
            3 if depth > 0 && self.lopsided => format!("max({} + [sites[0]])", self.site_list(depth - 1)),
            _ if self.sites.is_empty() || self.lopsided && self.one_in(8) => format!("sites[{}]", self.rng.usize(..3)),
            _ => self.pick(&self.sites.clone()),
        }
    }

    pub(super) fn site_list(&mut self, depth: u32) -> String {
        if depth == 0 {
            let direction = self.pick(&["north", "east", "west", "[1, 1]"]);
            return match self.rng.u32(..6) {
                _ if self.sites.is_empty() => "sites".into(),
                0 => "sites".into(),
                1 if self.on_grid && self.lopsided => format!("ray({}, {direction})", self.site(0)),
                1 if self.on_grid => format!("[t for d in compass for t in shift({}, d)]", self.site(0)),
                2 => format!("[t for t in neighbours({}) if cell[t] != empty]", self.site(0)),
                _ => format!("neighbours({})", self.site(0)),
            };
        }
        let list = self.site_list(depth - 1);
        let roll = self.rng.u32(..12);
        match roll {
            0 => format!("({list} + {})", self.site_list(depth - 1)),
            1 => format!("(if {} then {list} else {})", self.condition(depth - 1), self.site_list(depth - 1)),
            2 if self.has(Extra::Cut) => format!("reachable({list}, [e for e in edges if not cut[e]])"),
            2 => format!("reachable({list}, [e for e in edges if all(cell[t] != empty for t in ends(e))])"),
            3 if self.lopsided => format!("{}({list})", self.pick(&["reverse", "sorted", "distinct"])),
            4 if self.lopsided => format!("slice({list}, abs({}), 2)", self.number(depth - 1)),
            5 if self.lopsided => self.with_site(|author, site| {
                let first = author.pick(&["if", "while"]);
                let second = author.condition(0);
                format!("[{site} for {site} in {list} {first} {second} while {}]", author.condition(depth - 1))
            }),
            6 if !self.sites.is_empty() => format!("neighbours({})", self.site(depth)),
            _ => self
                .with_site(|author, site| format!("[{site} for {site} in {list} if {}]", author.condition(depth - 1))),
        }
    }

    pub(super) fn piece(&mut self, depth: u32) -> String {
        let roll = self.rng.u32(..8);
        match roll {
            0 if depth > 0 => {
                format!("(if {} then {} else {})", self.condition(depth - 1), self.piece(0), self.piece(0))
            }
            1 | 2 if !self.sites.is_empty() => format!("cell[{}]", self.site(depth.saturating_sub(1))),
            3 | 4 => "empty".into(),
            5 if self.lopsided => self.pick(&["X", "O"]).into(),
            _ => self.filling(),
        }
    }

    /// A whole number, unless the rules may fail.
    pub(super) fn number(&mut self, depth: u32) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.simple_number() };
        let roll = self.rng.u32(..14);
        match roll {
            0 => format!("({} {} {})", self.number(inner), self.pick(&["+", "-", "*"]), self.number(inner)),
            1 if self.risks() => {
                format!("({} {} {})", self.number(inner), self.pick(&["/", "//", "%"]), self.number(inner))
            }
            1 => format!("({} {} {})", self.number(inner), self.pick(&["//", "%"]), self.pick(&["2", "3", "(-2)"])),
            2 => format!("({} / 2 // (3/4))", self.number(inner)),
            3 => format!("(if {} then {} else {})", self.condition(inner), self.number(inner), self.number(inner)),
            4 => format!("{}({}, {})", self.pick(&["min", "max"]), self.number(inner), self.number(inner)),
            5 => format!("len({})", self.site_list(depth)),
            6 => format!("({}({}))", self.pick(&["abs", "-"]), self.number(inner)),
            7 | 8 => {
                let list = self.site_list(inner);
                let fold = self.pick(&["sum", "max", "nim_sum"]);
                let spare = if self.risks() { "" } else { "[0] + " };
                self.with_site(|author, site| {
                    format!("{fold}({spare}[abs({}) for {site} in {list}])", author.number(inner))
                })
            }
            9 => format!("sum(i for i in {}..{})", self.number(0), self.number(0)),
            10 => format!("sorted([{}, {}, 1])[1]", self.number(inner), self.number(0)),
            11 => format!("len(subsets({}, 2))", self.site_list(0)),
            _ => {
                let list = self.site_list(inner);
                self.with_site(|author, site| format!("count({} for {site} in {list})", author.condition(inner)))
            }
        }
    }

    fn simple_number(&mut self) -> String {
        let roll = self.rng.u32(..10);
        match roll {
            0 | 1 if self.has(Extra::Counter) => "n".into(),
            0 | 2 if self.has(Extra::Purse) => format!("purse[{}]", self.pick(&["mover", "opponent"])),
            1 | 2 if self.has(Extra::Mixed) && self.risks() => "mixed".into(),
            1 | 2 if self.has(Extra::Mixed) => "(if mixed == empty then 0 else 2 * mixed // 3)".into(),
            3 | 4 if !self.numbers.is_empty() => self.pick(&self.numbers.clone()),
            5 if self.lets => "(level % 5)".into(),
            6 if self.on_grid && self.lopsided => format!("{}({})", self.pick(&["row", "column"]), self.site(0)),
            7 | 8 => format!("count(cell[t] == {} for t in {})", self.piece(0), self.site_list(0)),
            _ => self.rng.u32(..4).to_string(),
        }
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.simple_condition() };
        let roll = self.rng.u32(..14);
        match roll {
            0 | 1 => format!(
                "({} {} {})",
                self.condition(inner),
                self.pick(&["and", "or", "==", "!="]),
                self.condition(inner)
            ),
            2 => format!("(not {})", self.condition(inner)),
            3 | 4 => {
                let list = self.site_list(inner);
                let fold = self.pick(&["any", "all"]);
                self.with_site(|author, site| format!("{fold}({} for {site} in {list})", author.condition(inner)))
            }
            5 | 6 => {
                format!("({} {} {})", self.number(depth), self.pick(&["<", "<=", "==", "!=", ">"]), self.number(inner))
            }
            7 if !self.sites.is_empty() => {
                format!("({} {} {})", self.site(inner), self.pick(&["in", "not in"]), self.site_list(depth))
            }
            8 => format!(
                "({} == {})",
                self.site_list(depth),
                if self.lopsided { self.site_list(inner) } else { "[]".into() }
            ),
            9 => format!("({} in {}..{})", self.number(inner), self.number(0), self.number(0)),
            10 if self.lopsided => {
                format!("(index_of([cell[t] for t in {}], {}) == 1)", self.site_list(inner), self.piece(0))
            }
            11 => format!("(len(distinct([cell[t] for t in {}])) == 2)", self.site_list(inner)),
            12 if self.risks() => format!("({} == (if {} then 1 else [1]))", self.number(0), self.condition(inner)),
            _ => self.simple_condition(),
        }
    }

    fn simple_condition(&mut self) -> String {
        if self.asks && self.one_in(3) {
            return self.query();
        }
        if self.lets && self.risks() && (self.asks || self.one_in(3)) {
            return self.faulting_call();
        }
        let roll = self.rng.u32(..10);
        match roll {
            _ if self.sites.is_empty() => format!("({} > {})", self.simple_number(), self.rng.u32(..2)),
            0 | 1 if self.has(Extra::Lit) => format!("lit[{}]", self.site(0)),
            0 | 2 if self.has(Extra::Mark) => format!("(mark in [empty, {}])", self.site(0)),
            1 | 2 if self.has(Extra::Cut) => format!("any(cut[e] for e in incident({}))", self.site(0)),
            3 if self.lets => format!("good({})", self.site(0)),
            4 if self.play == Play::Partizan && self.lopsided => "(mover == X)".into(),
            5 => format!("({} > 1)", self.simple_number()),
            _ => format!("(cell[{}] {} {})", self.site(0), self.pick(&["==", "!="]), self.piece(0)),
        }
    }
}
