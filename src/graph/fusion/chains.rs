//! The values of all the chains that begin a string of beads, in one pass.

/// For each `k` from 0 to the number of beads, the value of a stalk of `k` edges with a bead on top of each.
///
/// Going down a chain, each bead is nim-added and each edge adds 1. All chains take these steps together, in a trie
/// with the lowest bit first: there a nim-sum only changes a mask, and adding 1 swaps children along one path.
pub(super) fn chain_values(beads: &[u32]) -> Vec<u32> {
    let greatest = beads.iter().sum::<u32>() + beads.len() as u32;
    let mut trie = Trie { nodes: vec![Node::default()], bits: u32::BITS - greatest.leading_zeros(), mask: 0 };
    let mut leaves = Vec::with_capacity(beads.len() + 1);
    for bead in beads.iter().rev() {
        leaves.push(trie.insert_zero());
        trie.mask ^= bead;
        trie.increment();
    }
    leaves.push(trie.insert_zero());
    leaves.into_iter().rev().map(|leaf| trie.value(leaf)).collect()
}

/// A set of numbers. Each is the path to its leaf, nim-added to `mask`.
struct Trie {
    nodes: Vec<Node>,
    bits: u32,
    mask: u32,
}

/// The root is node 0, which is no child, so 0 also stands for a missing child.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    children: [u32; 2],
}

impl Trie {
    /// Which child stands for a 0 in this bit.
    fn zero(&self, bit: u32) -> usize {
        (self.mask >> bit & 1) as usize
    }

    fn insert_zero(&mut self) -> u32 {
        let mut node = 0;
        for bit in 0..self.bits {
            let side = self.zero(bit);
            if self.nodes[node as usize].children[side] == 0 {
                self.nodes[node as usize].children[side] = self.nodes.len() as u32;
                self.nodes.push(Node { parent: node, children: [0; 2] });
            }
            node = self.nodes[node as usize].children[side];
        }
        node
    }

    fn increment(&mut self) {
        let mut node = 0;
        for bit in 0..self.bits {
            self.nodes[node].children.swap(0, 1);
            // The carry goes on in the numbers whose bit has just become 0.
            node = self.nodes[node].children[self.zero(bit)] as usize;
            if node == 0 {
                return;
            }
        }
    }

    fn value(&self, leaf: u32) -> u32 {
        let mut node = leaf;
        let mut path = 0;
        while node != 0 {
            let parent = self.nodes[node as usize].parent;
            path = path << 1 | u32::from(self.nodes[parent as usize].children[1] == node);
            node = parent;
        }
        path ^ self.mask
    }
}
