//! Declarations that apply together: a file, a variant, or a rule given on the spot.

use std::sync::Arc;

use indexmap::IndexMap;

use super::merge::declared_twice;
use crate::error::{Error, Result};
use crate::source::{Source, Span};
use crate::syntax::parse_declarations;
use crate::syntax::tree::{Declaration, DeclarationKind, Name};

pub(super) struct Section {
    pub source: Arc<Source>,
    /// Only a variant has one.
    pub name: Option<Name>,
    pub extends: Option<Name>,
    /// All but `extends` and the variants.
    pub declarations: Vec<Declaration>,
    pub variants: Vec<Arc<Section>>,
}

impl Section {
    pub fn parse(source: &Arc<Source>) -> Result<Arc<Self>> {
        let declarations = parse_declarations(source)?;
        if declarations.is_empty() {
            let error = Error::input(format!("`{}` declares nothing", source.name)).at(&Span::new(source, 0..0));
            return Err(error.advise("`torere new NAME` writes a rule file to start from"));
        }
        Self::new(source, None, declarations)
    }

    pub fn parse_rule(source: &Arc<Source>) -> Result<Arc<Self>> {
        let section = Self::new(source, None, parse_declarations(source)?)?;
        match &section.extends {
            Some(parent) => Err(Error::input("only a file can extend another").at(&parent.span)),
            None => Ok(section),
        }
    }

    fn new(source: &Arc<Source>, name: Option<Name>, written: Vec<Declaration>) -> Result<Arc<Self>> {
        let mut extends = None::<Name>;
        let mut declarations = Vec::new();
        let mut variants = IndexMap::new();
        for declaration in written {
            match declaration.kind {
                DeclarationKind::Extends(inner) | DeclarationKind::Variant(inner, _) if name.is_some() => {
                    let error = Error::input("a variant cannot hold `extends` or another variant").at(&inner.span);
                    return Err(error.advise("variants combine when they are chosen: `--variant a,b`"));
                }
                DeclarationKind::Extends(parent) => {
                    if let Some(first) = &extends {
                        let error = Error::input("a file can extend only one other");
                        return Err(error.label(&parent.span, "the second `extends`").label(&first.span, "the first"));
                    }
                    extends = Some(parent);
                }
                DeclarationKind::Variant(name, body) => {
                    let variant = Self::new(source, Some(name.clone()), body)?;
                    if let Some((first, _)) = variants.insert(name.text.clone(), (name.span.clone(), variant)) {
                        return Err(declared_twice(&format!("the variant `{}`", name.text), &name.span, &first));
                    }
                }
                _ => declarations.push(declaration),
            }
        }
        let variants = variants.into_values().map(|(_, variant)| variant).collect();
        Ok(Arc::new(Self { source: Arc::clone(source), name, extends, declarations, variants }))
    }

    /// The variants that these sections declare. A later one replaces an earlier one of the same name.
    pub fn variants_of(sections: &[Arc<Self>]) -> Vec<&Arc<Self>> {
        let variants = sections.iter().flat_map(|section| &section.variants);
        variants.map(|variant| (variant.title(), variant)).collect::<IndexMap<_, _>>().into_values().collect()
    }

    pub fn variant_named<'a>(sections: &'a [Arc<Self>], name: &str) -> Result<&'a Arc<Self>> {
        let variants = Self::variants_of(sections);
        variants.iter().copied().find(|variant| variant.title() == name).ok_or_else(|| {
            let names: Vec<_> = variants.iter().map(|variant| variant.title()).collect();
            let error = Error::input(format!("there is no variant called `{name}`")).suggest(name, &names);
            error.advise(super::inventory("variants", &names))
        })
    }

    /// Applies a variant on top of all else, even if it was applied before.
    pub fn put_last(sections: &mut Vec<Arc<Self>>, variant: &Arc<Self>) {
        sections.retain(|section| !Arc::ptr_eq(section, variant));
        sections.push(Arc::clone(variant));
    }

    pub fn same(these: &[Arc<Self>], those: &[Arc<Self>]) -> bool {
        these.iter().map(Arc::as_ptr).eq(those.iter().map(Arc::as_ptr))
    }

    /// A variant's name; nothing for a file or a rule.
    pub fn title(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.text)
    }
}
