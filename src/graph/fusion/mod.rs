//! Green Hackenbush, valued in linear time.
//!
//! The ground points are one point. The sites of a cycle can be fused into one (the Fusion Principle), which leaves a
//! tree with loops. A loop is worth a twig (the Loop Principle). Stalks that meet in a tuft are worth one stalk as long
//! as their nim-sum (the Tuft, or colon, Principle).

mod chains;
mod cuts;
#[cfg(test)]
mod tests;

use super::{Digraph, EdgeId, Graph, Vertex};
use crate::error::{Error, Result};

/// A picture, as a depth-first tree from its ground.
pub(crate) struct Fusion {
    /// Each comes after its parent. The first is the ground.
    nodes: Vec<Node>,
    /// The edges that stand and are not in the tree.
    chords: Vec<Chord>,
    /// The node of each site that reaches the ground.
    node_of: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    /// The edge from the parent.
    edge: EdgeId,
    /// How many chords lead from this subtree to nodes before it. With none, `edge` is a bridge.
    crossings: u32,
    /// The value of the subtree if all its sites that are not beyond a bridge were fused.
    value: u32,
}

/// An edge from a node back to an ancestor of it, or to itself.
#[derive(Clone, Copy)]
struct Chord {
    edge: EdgeId,
    node: u32,
    ancestor: u32,
}

/// Sites that cycles hold together, or a site on no cycle: a point of the tree that fusing leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Joint {
    /// In order.
    pub sites: Vec<Vertex>,
    /// The edges among its sites, each of which becomes a loop.
    pub loops: u32,
    /// The joint that it stands on, and the edge between them. The ground has none.
    pub support: Option<(usize, EdgeId)>,
    /// The value of its loops and all that stands on it.
    pub value: u32,
}

impl Node {
    /// What the subtree and the edge to it add to the value of the parent.
    fn worth(self) -> u32 {
        if self.crossings == 0 { self.value + 1 } else { self.value ^ 1 }
    }
}

impl Fusion {
    /// Tags play no part: every edge is green.
    pub fn new(graph: &Graph, ground: &[Vertex]) -> Result<Self> {
        if let Some(arc) = graph.edges().find(|edge| edge.directed) {
            let from = graph.name(arc.from);
            let to = graph.name(arc.to);
            let error = Error::input(format!("a Hackenbush picture has no arcs, but this graph has `{from} -> {to}`"));
            return Err(error.advise(format!("write it as an edge, `{from} - {to}`")));
        }
        let mut fusion = Self::search(graph, ground);
        for chord in &fusion.chords {
            let node = &mut fusion.nodes[chord.node as usize];
            (node.value, node.crossings) = (node.value ^ 1, node.crossings.wrapping_add(1));
            // This wraps round until the sum over the subtree comes in.
            let ancestor = &mut fusion.nodes[chord.ancestor as usize];
            ancestor.crossings = ancestor.crossings.wrapping_sub(1);
        }
        for v in (1..fusion.nodes.len()).rev() {
            let node = fusion.nodes[v];
            let parent = &mut fusion.nodes[node.parent as usize];
            parent.crossings = parent.crossings.wrapping_add(node.crossings);
            parent.value ^= node.worth();
        }
        Ok(fusion)
    }

    /// Of petgraph's searches, only `depth_first_search` tells of back edges. It cannot tell parallel ones apart, and
    /// overflows 8 MB of stack on a stalk of 200,000 edges.
    fn search(graph: &Graph, ground: &[Vertex]) -> Self {
        let mut node_of = vec![None; graph.order()];
        for &site in ground {
            node_of[site as usize] = Some(0);
        }
        let ends = (0..graph.size() as EdgeId).flat_map(|id| [(graph.edge(id).from, id), (graph.edge(id).to, id)]);
        let incident = Digraph::from_arcs(graph.order(), ends);
        let mut nodes = vec![Node::default()];
        let mut chords = Vec::new();
        let mut walked = vec![false; graph.size()];
        let mut path: Vec<_> = ground.iter().rev().map(|&site| (site, 0, incident.successors(site).iter())).collect();
        while let Some(&mut (site, node, ref mut edges)) = path.last_mut() {
            let Some(&edge) = edges.find(|&&edge| !std::mem::replace(&mut walked[edge as usize], true)) else {
                path.pop();
                continue;
            };
            let other = graph.edge(edge).other(site);
            if let Some(ancestor) = node_of[other as usize] {
                chords.push(Chord { edge, node, ancestor });
            } else {
                node_of[other as usize] = Some(nodes.len() as u32);
                path.push((other, nodes.len() as u32, incident.successors(other).iter()));
                nodes.push(Node { parent: node, edge, ..Node::default() });
            }
        }
        Self { nodes, chords, node_of }
    }

    /// The Grundy value of the picture.
    pub fn value(&self) -> u32 {
        self.nodes[0].value
    }

    /// Whether a site is joined to the ground.
    pub fn stands(&self, site: Vertex) -> bool {
        self.node_of[site as usize].is_some()
    }

    /// The ground first, and every other joint after the one that it stands on.
    pub fn joints(&self) -> Vec<Joint> {
        let mut joints = vec![Joint { value: self.value(), ..Joint::default() }];
        let mut joint_of = vec![0];
        for node in &self.nodes[1..] {
            let below = joint_of[node.parent as usize];
            if node.crossings == 0 {
                joint_of.push(joints.len());
                joints.push(Joint { support: Some((below, node.edge)), value: node.value, ..Joint::default() });
            } else {
                joint_of.push(below);
                joints[below].loops += 1;
            }
        }
        for chord in &self.chords {
            joints[joint_of[chord.node as usize]].loops += 1;
        }
        for (site, node) in (0..).zip(&self.node_of).filter_map(|(site, node)| Some((site, (*node)?))) {
            joints[joint_of[node as usize]].sites.push(site);
        }
        joints
    }
}

impl Graph {
    /// The Green Hackenbush value of the edges that reach the `ground`.
    pub fn fusion(&self, ground: &[Vertex]) -> Result<u32> {
        Ok(Fusion::new(self, ground)?.value())
    }
}
