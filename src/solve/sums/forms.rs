//! The canonical form of a component, from those of all its options.

use rustc_hash::FxHashSet;

use super::splitter::{ComponentId, Halt, Means, Options, Players, Stem};
use crate::cgt::Form;
use crate::error::Result;

struct Frame {
    id: ComponentId,
    makeup: Makeup,
    /// The summands that may still be unsolved, lightest last: solving those first keeps the line short.
    waiting: Vec<ComponentId>,
}

enum Makeup {
    Options(Options),
    Stem(Stem),
}

/// Of a sum of components. Any loop in them is found.
pub(super) fn form(means: &mut Means, summands: &[ComponentId]) -> Result<Form, Halt> {
    summands.iter().try_for_each(|&id| solve(means, id))?;
    Ok(sum(means, summands)?)
}

fn solve(means: &mut Means, root: ComponentId) -> Result<(), Halt> {
    let archive = means.archive;
    if archive.record(root).form().is_some() {
        return Ok(());
    }
    let phase = means.budget.phase("solving components", None);
    let mut line = vec![open(means, root)?];
    let mut on_line = FxHashSet::from_iter([root]);
    while let Some(frame) = line.last_mut() {
        match frame.waiting.pop() {
            Some(id) if archive.record(id).form().is_some() => {}
            Some(id) if on_line.insert(id) => line.push(open(means, id)?),
            Some(_) => return Err(Halt::Loop),
            None => {
                archive.record(frame.id).set_form(combine(means, &frame.makeup)?);
                on_line.remove(&frame.id);
                line.pop();
                phase.advance(1);
            }
        }
    }
    Ok(())
}

fn open(means: &mut Means, id: ComponentId) -> Result<Frame, Halt> {
    let makeup = match means.splitter.stem(id)? {
        Some(stem) => Makeup::Stem(stem),
        None => Makeup::Options(means.options(id, false)?),
    };
    let (Makeup::Options(Options { summands, .. }) | Makeup::Stem(Stem { above: summands, .. })) = &makeup;
    let mut waiting: Vec<_> =
        summands.iter().copied().filter(|&id| means.archive.record(id).form().is_none()).collect();
    waiting.sort_by_cached_key(|&id| std::cmp::Reverse(means.splitter.weight(id)));
    Ok(Frame { id, makeup, waiting })
}

fn combine(means: &Means, makeup: &Makeup) -> Result<Form> {
    let mut sides = [Vec::new(), Vec::new()];
    let mut offer = |players: Players, option: Form| {
        (0..).zip(&mut sides).for_each(|(player, side)| side.extend((players >> player & 1 == 1).then_some(option)));
    };
    match makeup {
        Makeup::Options(options) => {
            for choice in &options.list {
                offer(choice.players, sum(means, options.of(choice))?);
            }
        }
        Makeup::Stem(stem) => offer(stem.players, Form::ZERO),
    }
    let form = Form::with_options(&sides[0], &sides[1], means.budget)?;
    match makeup {
        Makeup::Options(_) => Ok(form),
        Makeup::Stem(stem) => form.ordinal_sum(sum(means, &stem.above)?, means.budget),
    }
}

fn sum(means: &Means, summands: &[ComponentId]) -> Result<Form> {
    let mut forms = summands.iter().map(|&id| means.archive.record(id).form().expect("each summand is solved first"));
    let first = forms.next().unwrap_or(Form::ZERO);
    forms.try_fold(first, |sum, form| sum.add(form, means.budget))
}
