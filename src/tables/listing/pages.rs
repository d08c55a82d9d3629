//! The pages of a layer, and of those that its moves lead to.

use std::hint::select_unpredictable;

use super::Listing;
use super::run::Run;
use crate::backend::Machine;
use crate::error::Result;
use crate::tables::Kind;
use crate::tables::column::Column;
use crate::tables::format::Labels;
use crate::tables::keys::{IN_FLIGHT, locate};
use crate::tables::label::{Address, Atlas, Batch, Shape, Wanted};

pub(super) struct LayerPages<'a> {
    listing: &'a Listing,
    /// By rising rank, so that the layer itself is first.
    parts: Vec<Part<'a>>,
    share: usize,
}

struct Part<'a> {
    rank: u64,
    first_page: usize,
    keys: &'a Run,
    labels: Option<&'a Column>,
}

impl<'a> LayerPages<'a> {
    /// `is_labelled` says whether the layer itself has its labels.
    pub fn new(listing: &'a Listing, layer: usize, kind: Kind, is_labelled: bool) -> Result<Self> {
        let share = listing.layers()[layer].share;
        let targets = listing.layers()[layer].targets.iter().filter_map(|&rank| listing.layer_of(rank, share));
        let mut parts = Vec::new();
        let mut first_page = 0;
        for target in [layer].into_iter().chain(targets.filter(|&target| target != layer)) {
            let keys = listing.keys(target)?;
            let labels = (target != layer || is_labelled).then(|| listing.column(target, kind)).transpose()?;
            parts.push(Part { rank: listing.layers()[target].rank, first_page, keys, labels });
            first_page += keys.block_count();
        }
        Ok(Self { listing, parts, share })
    }

    /// Finds where the children are, each of which is the one that is stored for its orbit, and turns them to be stored.
    fn address(&self, machine: &Machine, wanted: Wanted, Batch { expansion, addresses, ranks, .. }: &mut Batch) {
        let words = machine.layout.words;
        self.listing.ranking.rank(machine.kernels, &machine.layout, &expansion.children, ranks);
        self.listing.order.turn(machine.kernels, &mut expansion.children);
        addresses.clear();
        let mut children = &expansion.children[..];
        for ranks in ranks.chunk_by(|a, b| a == b) {
            let children = children.split_off(..ranks.len() * words).unwrap_or_default();
            let page = match (self.parts.binary_search_by_key(&ranks[0], |part| part.rank), wanted) {
                (Ok(0), Wanted::Outside) => Address::INSIDE,
                (Ok(1..), Wanted::Inside) | (Err(_), _) => Address::NOWHERE,
                (Ok(part), _) => {
                    self.route(machine, &self.parts[part], children, addresses);
                    continue;
                }
            };
            addresses.resize(addresses.len() + ranks.len(), Address { page, offset: 0 });
        }
    }

    /// Appends the addresses of stored keys of one layer.
    fn route(&self, machine: &Machine, part: &Part, keys: &[u64], addresses: &mut Vec<Address>) {
        let words = machine.layout.words;
        let first = addresses.len();
        for keys in keys.chunks(IN_FLIGHT * words).filter(|_| part.keys.len() > 0) {
            let pages = locate(machine.kernels, part.keys.firsts(), words, keys, words);
            let address = |&page: &u32| Address { page: part.first_page as u32 + page, offset: 0 };
            addresses.extend(pages[..keys.len() / words].iter().map(address));
        }
        addresses.resize(first + keys.len() / words, Address { page: Address::NOWHERE, offset: 0 });
        if self.listing.is_shared() {
            let shares = self.listing.shares();
            let page = if part.labels.is_some() { Address::AWAY } else { Address::AWAY_INSIDE };
            for (address, key) in addresses[first..].iter_mut().zip(keys.chunks_exact(words)) {
                let owner = shares.owner(key);
                *address = select_unpredictable(owner == self.share, *address, Address { page, offset: owner as u32 });
            }
        }
    }

    fn part(&self, page: usize) -> (&Part<'a>, usize) {
        let part = &self.parts[self.parts.partition_point(|part| part.first_page <= page) - 1];
        (part, page - part.first_page)
    }
}

impl Atlas for LayerPages<'_> {
    fn shape(&self) -> Shape {
        let shares = self.listing.layers().iter().filter(|layer| layer.rank == self.parts[0].rank);
        Shape {
            len: shares.map(|layer| layer.stored).fold(0, u64::saturating_add),
            own_pages: self.parts[0].keys.block_count(),
            pages: self.parts.iter().map(|part| part.keys.block_count()).sum(),
            page_len: self.listing.page(),
            key_words: self.listing.reader.layout.words,
            order: self.listing.symmetry.order() as u16,
        }
    }

    fn len(&self, page: usize) -> usize {
        let (part, page) = self.part(page);
        (part.keys.len() - page as u64 * self.listing.page() as u64).min(self.listing.page() as u64) as usize
    }

    fn keys(&self, page: usize) -> Result<Vec<u64>> {
        let (part, page) = self.part(page);
        Ok(part.keys.block(page)?.into_owned())
    }

    fn labels(&self, page: usize) -> Result<Labels> {
        let (part, page) = self.part(page);
        part.labels.expect("only labelled pages are asked for their labels").page(page)
    }

    fn expand(&self, machine: &Machine, _: usize, stored: &[u64], wanted: Wanted, batch: &mut Batch) -> Result<()> {
        let Batch { offsets, keys, orbits, expansion, .. } = batch;
        let Listing { symmetry, order, .. } = self.listing;
        let words = machine.layout.words;
        keys.clear();
        match words {
            1 => keys.extend(offsets.iter().map(|&offset| stored[offset as usize])),
            _ => keys.extend(offsets.iter().flat_map(|&offset| &stored[offset as usize * words..][..words])),
        }
        order.turn(machine.kernels, keys);
        machine.expand(keys, expansion)?;
        symmetry.orbit_sizes(offsets.len(), &mut expansion.registers).sizes[..offsets.len()].clone_into(orbits);
        order.canonicalise(symmetry, &mut expansion.children, &mut expansion.registers);
        self.address(machine, wanted, batch);
        Ok(())
    }

    fn admit(&self, machine: &Machine, keys: &mut dyn Iterator<Item = u64>, batch: &mut Batch) {
        batch.expansion.children.clear();
        batch.expansion.children.extend(keys);
        self.listing.order.turn(machine.kernels, &mut batch.expansion.children);
        self.address(machine, Wanted::All, batch);
    }
}
