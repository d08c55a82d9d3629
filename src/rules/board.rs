//! The board: a graph whose sites and edges are ready to hand as values.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::name::Name;
use super::value::{Edge, List, Value};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::graph::{Cell, EdgeId, Graph, Grid, Vertex};

#[derive(Clone)]
pub(super) struct Board {
    pub graph: Arc<Graph>,
    pub sites: List,
    edges: OnceLock<List>,
    vertices: FxHashMap<Name, Vertex>,
    neighbours: Vec<OnceLock<Value>>,
}

impl Board {
    pub fn new(graph: Arc<Graph>) -> Self {
        let names: Vec<Name> = graph.sites().map(|site| Name::new(&graph.name(site))).collect();
        Self {
            sites: names.iter().copied().map(Value::Site).collect(),
            edges: OnceLock::new(),
            neighbours: vec![OnceLock::new(); names.len()],
            vertices: names.into_iter().zip(0..).collect(),
            graph,
        }
    }

    pub fn site(&self, vertex: Vertex) -> Value {
        self.sites[vertex as usize].clone()
    }

    pub fn site_list(&self, vertices: impl IntoIterator<Item = Vertex>) -> Value {
        vertices.into_iter().map(|vertex| self.site(vertex)).collect()
    }

    pub fn edges(&self, budget: &Budget) -> Result<&List> {
        if let Some(edges) = self.edges.get() {
            return Ok(edges);
        }
        let edges = edges_of(&self.graph, budget)?;
        Ok(self.edges.get_or_init(|| edges))
    }

    pub fn neighbours(&self, vertex: Vertex) -> Value {
        self.neighbours[vertex as usize].get_or_init(|| self.site_list(self.graph.neighbours(vertex))).clone()
    }

    pub fn find(&self, name: Name) -> Option<Vertex> {
        self.vertices.get(&name).copied()
    }

    pub fn vertex(&self, name: Name) -> Result<Vertex> {
        self.find(name).ok_or_else(|| {
            let error = Error::input(format!("the board has no site {}", Value::Site(name)));
            let lower = name.as_str().to_lowercase();
            match self.graph.site(&lower) {
                Some(_) => error.advise(format!("did you mean `@{lower}`?")),
                None => error.advise(format!("its sites are {}", Value::List(self.sites.clone()).brief())),
            }
        })
    }

    pub fn find_edge(&self, edge: &Edge) -> Option<EdgeId> {
        let id = self.graph.edge_between(self.find(edge.ends[0])?, self.find(edge.ends[1])?, edge.nth)?;
        (self.graph.edge(id).directed == edge.directed).then_some(id)
    }

    pub fn edge_id(&self, edge: &Edge) -> Result<EdgeId> {
        self.find_edge(edge).ok_or_else(|| Error::input(format!("the board has no edge {edge}")))
    }

    pub fn grid(&self) -> Result<&Grid> {
        self.graph.grid().ok_or_else(|| {
            Error::input("the board is not a grid, so it has no rows, columns or directions")
                .advise("`grid`, `shape`, `hex_grid` and `triangle` make grids")
        })
    }

    pub fn cell(&self, vertex: Vertex) -> Result<Cell> {
        let off_grid = || Error::input(format!("{} is not on the grid of this board", self.site(vertex)));
        self.grid()?.cell(vertex).ok_or_else(off_grid)
    }
}

/// About what [`edges_of`] takes for each edge, at its peak.
const EDGE_BYTES: u64 = 160;

pub(super) fn edges_of(graph: &Graph, budget: &Budget) -> Result<List> {
    budget.reserve(EDGE_BYTES * graph.size() as u64)?;
    let edge = |(id, edge): (EdgeId, crate::graph::Edge)| {
        let ends = [edge.from, edge.to].map(|site| Name::new(&graph.name(site)));
        let tag = graph.edge_tag(id).map(Name::new);
        Value::Edge(Arc::new(Edge { ends, directed: edge.directed, nth: graph.copy(id), tag }))
    };
    Ok((0..).zip(graph.edges()).map(edge).collect())
}
