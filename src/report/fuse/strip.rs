//! The steps as a strip of pictures.

use super::Reduction;
use crate::error::Result;
use crate::graph::{Builder, Graph, Vertex};
use crate::report::picture::{Marks, graphs_svg};

impl Reduction<'_> {
    /// The picture with its cuts, then each step that changes it.
    pub fn svg(&self) -> Result<String> {
        let meaning = if self.target == 0 { "winning cut" } else { "cut that leaves the target" };
        let picture = Marks {
            edges: self.cuts.clone(),
            edge_meaning: meaning,
            faded: self.left_out.clone(),
            ground: self.ground.clone(),
            caption: "the picture".into(),
            ..Marks::default()
        };
        // Each with the number of its sites that are the picture's own, and its caption.
        let mut stages = Vec::new();
        let joints = self.joints.len() as Vertex;
        if self.cycles().next().is_some() || self.ground.len() > 1 {
            stages.push((self.tree(false)?, joints, "ground and cycles fused".to_owned()));
        }
        if self.looped().next().is_some() {
            stages.push((self.tree(true)?, joints, "loops as twigs".to_owned()));
        }
        if self.tufts().next().is_some() {
            let twigs = std::iter::repeat_n(1, self.joints[0].loops as usize);
            stages.push((
                self.stalks_of(twigs.chain(self.stalks(0).map(|(_, length)| length)))?,
                1,
                "tufts reduced".to_owned(),
            ));
        }
        stages.push((self.stalks_of([self.value()].into_iter())?, 1, format!("value {}", self.value())));

        let mut frames = vec![(self.graph, picture)];
        for (graph, named, caption) in &stages {
            let first_unnamed = Some(*named);
            let caption = caption.clone();
            frames.push((graph, Marks { ground: vec![0], first_unnamed, caption, ..Marks::default() }));
        }
        graphs_svg("Green Hackenbush", &frames)
    }

    /// The tree of joints, with their loops as they are or as twigs.
    fn tree(&self, twigs: bool) -> Result<Graph> {
        let mut builder = Builder::default();
        for joint in 0..self.joints.len() {
            builder.site(&self.joint_name(joint))?;
        }
        for (site, joint) in (0..).zip(&self.joints) {
            if let Some((below, _)) = joint.support {
                builder.link(below as Vertex, site, false, None)?;
            }
            for _ in 0..joint.loops {
                let end = if twigs { builder.unnamed_site()? } else { site };
                builder.link(site, end, false, None)?;
            }
        }
        Ok(builder.finish())
    }

    fn stalks_of(&self, lengths: impl Iterator<Item = u32>) -> Result<Graph> {
        let mut builder = Builder::default();
        let ground = builder.site(&self.joint_name(0))?;
        for length in lengths {
            let mut top = ground;
            for _ in 0..length {
                let next = builder.unnamed_site()?;
                builder.link(std::mem::replace(&mut top, next), next, false, None)?;
            }
        }
        Ok(builder.finish())
    }
}
