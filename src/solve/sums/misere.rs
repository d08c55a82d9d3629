//! The misère form of a component of an impartial game, from those of all its options.

use rustc_hash::FxHashMap;

use super::nimbers::deeper;
use super::splitter::{ComponentId, Halt, Means};
use crate::budget::Budget;
use crate::cgt::{Genus, MisereForm, MisereForms};

pub(super) struct MisereSearch {
    /// `None` for those on the line of play that is being followed.
    known: FxHashMap<ComponentId, Option<MisereForm>>,
    forms: MisereForms,
}

impl MisereSearch {
    pub fn new(budget: &Budget) -> Self {
        Self { known: FxHashMap::default(), forms: MisereForms::new(budget) }
    }

    pub fn genus(&mut self, means: &mut Means, summands: &[ComponentId]) -> Result<Genus, Halt> {
        let _phase = means.budget.phase("simplifying misère forms", None);
        let form = self.sum(means, summands)?;
        Ok(self.forms.genus(form)?)
    }

    fn sum(&mut self, means: &mut Means, summands: &[ComponentId]) -> Result<MisereForm, Halt> {
        summands.iter().try_fold(MisereForm::default(), |sum, &id| {
            let form = self.form(means, id)?;
            Ok(self.forms.add(sum, form))
        })
    }

    fn form(&mut self, means: &mut Means, id: ComponentId) -> Result<MisereForm, Halt> {
        if let Some(known) = self.known.get(&id) {
            return known.ok_or(Halt::Loop);
        }
        let options = means.options(id, false)?;
        self.known.insert(id, None);
        let form = deeper(|| {
            let forms = options.list.iter().map(|choice| self.sum(means, options.of(choice)));
            let forms = forms.collect::<Result<_, Halt>>()?;
            Ok(self.forms.with_options(forms)?)
        });
        match form {
            Ok(form) => self.known.insert(id, Some(form)),
            Err(_) => self.known.remove(&id),
        };
        form
    }
}
