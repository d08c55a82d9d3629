//! The file that says what a table is, and how far it has come.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Blocks, Disk, Name};
use crate::backend::Layout;
use crate::error::Result;
use crate::ground::{Code, Play, SlotId};
use crate::space::Element;

/// All that the engine chose for a table is in its `design`, so that no later engine has to choose alike.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::tables) struct Manifest<D, P> {
    /// A digest of the design, the game and the table's name. Every step carries it.
    id: String,
    pub design: D,
    pub progress: P,
    #[serde(skip)]
    pub folder: PathBuf,
}

impl<D: Serialize + DeserializeOwned, P: Serialize + DeserializeOwned + Default> Manifest<D, P> {
    pub fn new(folder: &Path, design: D) -> Self {
        let json = serde_json::to_vec(&design).expect("a design is plain data");
        let id = hex(&Sha256::new().chain_update(name(folder).owner).chain_update(json).finalize()[..16]);
        Self { id, design, progress: P::default(), folder: folder.into() }
    }

    /// `None` if there is no such file.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let name = name(folder);
        if !name.path.exists() {
            return Ok(None);
        }
        Ok(Some(Self { folder: folder.into(), ..Blocks::open(&name)?.1 }))
    }

    pub fn write(&self, disk: &Disk) -> Result<()> {
        Blocks::draft(disk, name(&self.folder))?.commit(self)
    }
}

impl<D, P> Manifest<D, P> {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn path(&self) -> PathBuf {
        name(&self.folder).path
    }

    pub fn step(&self, file: &str) -> Name {
        Name { path: self.folder.join(file), owner: format!("{}/{file}", self.id) }
    }
}

/// A manifest belongs to the game and the table that its two folders name.
fn name(folder: &Path) -> Name {
    let [table, game] = [Some(folder), folder.parent()].map(|path| path.and_then(Path::file_name).unwrap_or_default());
    Name { path: folder.join("manifest"), owner: format!("{}/{}", game.display(), table.display()) }
}

pub(in crate::tables) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// A symmetry, as an [`Element`] has it.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::tables) struct StoredElement {
    slots: Vec<u32>,
    codes: Vec<Option<Vec<Code>>>,
    exchanges_players: bool,
}

impl StoredElement {
    pub fn new(element: &Element) -> Self {
        Self {
            slots: element.slots.iter().map(|slot| slot.0).collect(),
            codes: element.codes.iter().map(|codes| codes.as_deref().map(<[Code]>::to_vec)).collect(),
            exchanges_players: element.exchanges_players,
        }
    }

    /// `None` unless it permutes the positions of this layout.
    pub fn element(&self, layout: &Layout) -> Option<Element> {
        let sizes = &layout.sizes;
        let fits = is_permutation(&self.slots, sizes.len())
            && self.codes.len() == sizes.len()
            && (!self.exchanges_players || layout.play == Play::Partizan)
            && self.slots.iter().zip(&self.codes).zip(sizes).all(|((&image, codes), &size)| {
                sizes[image as usize] == size && codes.as_ref().is_none_or(|codes| is_permutation(codes, size as usize))
            });
        fits.then(|| Element {
            slots: self.slots.iter().copied().map(SlotId).collect(),
            codes: self.codes.iter().map(|codes| codes.as_deref().map(Into::into)).collect(),
            exchanges_players: self.exchanges_players,
        })
    }
}

pub(in crate::tables) fn is_permutation(images: &[u32], len: usize) -> bool {
    let mut is_hit = vec![false; len];
    let mut hit = |&image: &u32| is_hit.get_mut(image as usize).is_some_and(|was| !std::mem::replace(was, true));
    images.len() == len && images.iter().all(&mut hit)
}
