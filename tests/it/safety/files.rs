//! An output never replaces an input, and is checked before the work.

use super::Desk;
use crate::layers::files_under;

const GRAPH: &str = "source,target\na,b\nb,c\n";
const RULES: &str = "extends \"nim\"\n";

#[test]
fn an_input_is_not_overwritten_by_any_name() {
    let desk = Desk::new(&[("in.csv", GRAPH)]);
    desk.assert_ends("mkdir sub && ln -s . here && ln -s in.csv soft.csv && ln in.csv hard.csv", 0, "");
    for name in ["in.csv", "./in.csv", "sub/../in.csv", "\"$PWD/in.csv\"", "here/in.csv", "soft.csv", "hard.csv"] {
        desk.assert_ends(&format!("\"$T\" export snort board --set on=in.csv -o {name}"), 2, "also the output");
        desk.assert_ends(&format!("\"$T\" export snort board --set on={name} -o in.csv"), 2, "also the output");
        assert_eq!(desk.read("in.csv"), GRAPH);
    }
}

#[test]
fn no_command_overwrites_any_kind_of_input() {
    let inputs = [("graph.csv", GRAPH), ("rules.game", RULES), ("set.txt", "a\n")];
    let desk = Desk::new(&inputs);
    desk.assert_ends("echo 'extends \"rules.game\"' > child.game", 0, "");
    desk.assert_ends("printf 'extends \"snort\"\\nvariant mine { param on = load(\"graph.csv\") }' > v.game", 0, "");
    for (command, input, output) in [
        ("export rules.game", "rules.game", "out.csv"),
        ("export child.game", "rules.game", "out.svg"),
        ("export nim 'load(\"graph.csv\")'", "graph.csv", "out.dot"),
        ("export nim 'graphs(\"graph.csv\")[0]'", "graph.csv", "out.dot"),
        ("export v.game --variant mine", "graph.csv", "out.jsonl"),
        ("explore child.game", "rules.game", "out.html"),
        ("explore v.game mine", "graph.csv", "out.html"),
        ("fuse graph.csv", "graph.csv", "out.svg"),
        ("stable token --of graph.csv", "graph.csv", "out.svg"),
        ("stable token --of graph.csv --verify set.txt", "set.txt", "out.svg"),
    ] {
        desk.assert_ends(&format!("ln -sf {input} {output} && \"$T\" {command} -o {output}"), 2, "also the output");
        for (name, content) in inputs {
            assert_eq!(desk.read(name), content, "{command}");
        }
    }
}

/// The page would do without the base game, which alone reads the file.
#[test]
fn an_input_is_kept_though_its_refusal_is_passed_over() {
    let rules = "extends \"snort\"\nparam on = load(\"graph.csv\")\nvariant small { param on = path(2) }";
    let desk = Desk::new(&[("graph.csv", GRAPH), ("g.game", rules)]);
    desk.assert_ends("ln -s graph.csv g.html && \"$T\" explore g.game --variant small -o g.html", 2, "also an input");
    assert_eq!(desk.read("graph.csv"), GRAPH);
}

#[test]
fn every_input_is_opened_in_one_place() {
    let is_product =
        |name: &str| !name.contains("tests") && !name.contains("differential") && !name.ends_with("source/input.rs");
    for file in files_under("src") {
        let name = file.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let mut lines = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.contains("/proc/"));
        let opening =
            lines.find(|line| ["File::open", "fs::read(", "fs::read_to_string"].iter().any(|call| line.contains(call)));
        assert!(!is_product(name) || opening.is_none(), "{name} should use `source::input::open`: {opening:?}");
    }
}

/// Solving first would end with the memory limit, and exit code 3.
#[test]
fn a_wrong_output_is_found_before_solving() {
    let desk = Desk::new(&[("plain", "")]);
    let large = "connect-four --set columns=7 --set rows=6 --memory 60M";
    for (command, extension) in [
        (format!("export {large}"), "csv"),
        (format!("export {large} position_graph"), "dot"),
        (format!("explore {large}"), "html"),
        (format!("stable {large}"), "svg"),
        ("fuse 'grid(900, 900)' --memory 60M".to_owned(), "svg"),
    ] {
        desk.assert_ends(&format!("mkdir -p folder.{extension}; ln -sf loop.{extension} loop.{extension}"), 0, "");
        for stem in ["absent/out", "plain/out", "folder", "loop", &"long".repeat(100)] {
            desk.assert_ends(&format!("\"$T\" {command} -o {stem}.{extension}"), 2, "cannot write");
        }
        desk.assert_ends(&format!("\"$T\" {command} -o absent.{extension}/"), 2, "cannot write");
    }
    assert!(desk.names().iter().all(|name| !name.starts_with('.')), "{:?}", desk.names());
}

#[test]
fn an_output_that_is_no_input_is_written_through_its_link() {
    let desk = Desk::new(&[("in.csv", GRAPH), ("old.csv", GRAPH)]);
    for target in ["old.csv", "new.csv"] {
        let script = format!("ln -sf {target} link.csv && \"$T\" export snort --set on=in.csv -o link.csv");
        desk.assert_ends(&format!("{script} && test -L link.csv"), 0, "");
        assert!(desk.read(target).starts_with("position,outcome"));
    }
    assert_eq!(desk.names(), ["in.csv", "link.csv", "new.csv", "old.csv"]);
}
