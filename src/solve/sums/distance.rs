//! How long a sum lasts when the winner hurries and the loser delays. Values do not say, so the sums are gone through.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::nimbers::deeper;
use super::splitter::{ComponentId, Halt, Means, Options, room_for_one};

#[derive(Default)]
pub(super) struct DistanceSearch {
    options: FxHashMap<ComponentId, Arc<Options>>,
    /// By the mover, and the summands that can be played in, sorted.
    known: FxHashMap<(u8, Vec<ComponentId>), u32>,
}

impl DistanceSearch {
    /// It is odd just where the mover wins. The summands must have no loops.
    pub fn distance(
        &mut self,
        means: &mut Means,
        summands: &[ComponentId],
        mover: u8,
        movers: u8,
    ) -> Result<u32, Halt> {
        let mut live = Vec::with_capacity(summands.len());
        for &id in summands {
            live.extend((!self.options(means, id)?.list.is_empty()).then_some(id));
        }
        live.sort_unstable();
        let key = (mover, live);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        means.check()?;
        let live = &key.1;
        let (mut quickest_win, mut longest) = (None::<u32>, 0);
        for place in (0..live.len()).filter(|&place| place == 0 || live[place - 1] != live[place]) {
            let options = self.options(means, live[place])?;
            for choice in options.list.iter().filter(|choice| choice.players >> mover & 1 == 1) {
                let after = [&live[..place], options.of(choice), &live[place + 1..]].concat();
                let moves = 1 + deeper(|| self.distance(means, &after, (mover + 1) % movers, movers))?;
                longest = longest.max(moves);
                quickest_win = quickest_win.into_iter().chain((moves % 2 == 1).then_some(moves)).min();
            }
        }
        room_for_one(self.known.len(), self.known.capacity(), 48, means.budget)?;
        Ok(*self.known.entry(key).or_insert(quickest_win.unwrap_or(longest)))
    }

    fn options(&mut self, means: &mut Means, id: ComponentId) -> Result<Arc<Options>, Halt> {
        if let Some(known) = self.options.get(&id) {
            return Ok(Arc::clone(known));
        }
        let options = Arc::new(means.options(id, false)?);
        self.options.insert(id, Arc::clone(&options));
        Ok(options)
    }
}
