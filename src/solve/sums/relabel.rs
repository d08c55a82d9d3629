//! Numbers the vertices of a connected graph so that isomorphic graphs nearly always come out the same.
//!
//! A few rounds of colour refinement, then a breadth-first walk from the least vertex. Keys are written out in full
//! under the new numbers, so an unlucky tie can cost a second solution of one component, and never a wrong value.
//! It is linear in the size of the graph, which a true canonical labelling is not.

/// A graph with coloured vertices and labelled links. A link is listed from both its ends.
#[derive(Clone, Default)]
pub(super) struct Shape {
    colours: Vec<u64>,
    ends: Vec<u32>,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub to: u32,
    pub label: u32,
}

impl Shape {
    pub fn clear(&mut self) {
        self.colours.clear();
        self.ends.clear();
        self.links.clear();
    }

    /// Makes a vertex with the links that were pushed since the last.
    pub fn close(&mut self, colour: u64) {
        self.colours.push(colour);
        self.ends.push(self.links.len() as u32);
    }

    pub fn colour(&self, vertex: u32) -> u64 {
        self.colours[vertex as usize]
    }

    pub fn links_of(&self, vertex: u32) -> &[Link] {
        let start = vertex.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.links[start as usize..self.ends[vertex as usize] as usize]
    }

    /// Gives each vertex a colour that sums up its surroundings, so many links deep.
    pub fn refine(&self, rounds: u32, colours: &mut Vec<u64>, spare: &mut Vec<u64>) {
        self.refine_from(|vertex| self.colours[vertex], rounds, colours, spare);
    }

    /// The same, from other colours than the shape's own.
    pub fn refine_from(
        &self,
        colour: impl Fn(usize) -> u64,
        rounds: u32,
        colours: &mut Vec<u64>,
        spare: &mut Vec<u64>,
    ) {
        colours.clear();
        colours.extend((0..self.ends.len()).map(|vertex| mix(colour(vertex))));
        for _ in 0..rounds {
            spare.clear();
            let mut start = 0;
            spare.extend(self.ends.iter().zip(&*colours).map(|(&end, own)| {
                let links = &self.links[std::mem::replace(&mut start, end as usize)..end as usize];
                let seen =
                    links.iter().map(|link| colours[link.to as usize].wrapping_mul(u64::from(link.label) * 2 + 1));
                mix(seen.fold(own.rotate_left(17), u64::wrapping_add))
            }));
            std::mem::swap(colours, spare);
        }
    }
}

/// The result of a relabelling, and the space to make the next.
#[derive(Default)]
pub(super) struct Relabelling {
    /// The vertices in their new order.
    pub order: Vec<u32>,
    /// The new number of each vertex.
    pub numbers: Vec<u32>,
    colours: Vec<u64>,
    spare: Vec<u64>,
}

impl Relabelling {
    /// Where the shape cannot choose between two vertices, `tie_break` does.
    pub fn of(&mut self, shape: &Shape, rounds: u32, tie_break: impl Fn(u32) -> u64) {
        const UNSEEN: u32 = u32::MAX;
        const SEEN: u32 = u32::MAX - 1;
        /// A wider brood is sorted once, and then searched only this far ahead.
        const WINDOW: usize = 64;
        let Self { order, numbers, colours, spare } = self;
        shape.refine(rounds, colours, spare);
        numbers.clear();
        numbers.resize(colours.len(), UNSEEN);
        order.clear();
        let first =
            (0..colours.len() as u32).min_by_key(|&v| (shape.links_of(v).len(), colours[v as usize], tie_break(v)));
        order.extend(first);
        // `order[next..brood]` were found from one vertex, and have yet to be put in order.
        let mut broods = std::mem::take(spare);
        broods.clear();
        broods.push(1);
        let mut next = 0;
        let mut brood = 0;
        while next < order.len() {
            while broods[brood] as usize <= next {
                brood += 1;
            }
            let end = broods[brood] as usize;
            let rank = |vertex: u32| (colours[vertex as usize], tie_break(vertex));
            if end - next > WINDOW && next == broods[brood - 1] as usize {
                order[next..end].sort_by_key(|&vertex| rank(vertex));
            }
            let least = (next..end.min(next + WINDOW)).min_by_key(|&place| rank(order[place])).unwrap_or(next);
            order[next..=least].rotate_right(1);
            let vertex = order[next];
            numbers[vertex as usize] = next as u32;
            next += 1;
            // Marking the neighbours carries each choice between equals over to the later ones.
            let mark = mix(next as u64);
            for link in shape.links_of(vertex) {
                let to = link.to as usize;
                colours[to] = colours[to].wrapping_add(mark.wrapping_mul(u64::from(link.label) * 2 + 1));
                if numbers[to] == UNSEEN {
                    numbers[to] = SEEN;
                    order.push(link.to);
                }
            }
            broods.push(order.len() as u64);
        }
        *spare = broods;
    }
}

pub(super) fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2545_F491_4F6C_DD1D) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
