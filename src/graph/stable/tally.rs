//! The number of stable sets, and the largest and smallest of them.

use std::fmt;

use num_bigint::BigUint;
use num_traits::One;

use super::StableSets;
use super::existence::sorted;
use super::search::{Search, Tally};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Vertex;

#[derive(Clone, Debug)]
pub(crate) enum Count {
    Exactly(BigUint),
    /// With the reason why counting stopped.
    AtLeast(BigUint, Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Largest,
    Smallest,
}

impl Count {
    /// The number, or an error of the kind that stopped the count, which gives the bound.
    pub fn exact(self) -> Result<BigUint> {
        let told = format!("the number of stable sets is {self}");
        match self {
            Self::Exactly(count) => Ok(count),
            Self::AtLeast(_, cause) if cause.kind() == ErrorKind::Interrupted => Err(cause.advise(told)),
            Self::AtLeast(..) => Err(Error::limit(told).advise("raise the limit, or ask about a smaller graph")),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "{count}"),
            Self::AtLeast(bound, cause) if cause.kind() == ErrorKind::Interrupted => {
                write!(f, "at least {bound}, stopped because the count was interrupted")
            }
            Self::AtLeast(bound, cause) => write!(f, "at least {bound}, stopped because {cause}"),
        }
    }
}

impl fmt::Display for Extreme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Largest { "largest" } else { "smallest" })
    }
}

struct Counting;

impl Tally for Counting {
    type Value = BigUint;
    const PEELS: bool = true;

    fn none(&self) -> BigUint {
        BigUint::ZERO
    }

    fn one(&self, _: usize) -> BigUint {
        BigUint::one()
    }

    fn either(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a + b
    }

    fn both(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a * b
    }
}

impl Tally for Extreme {
    type Value = Option<usize>;
    const PEELS: bool = false;

    fn none(&self) -> Self::Value {
        None
    }

    fn one(&self, size: usize) -> Self::Value {
        Some(size)
    }

    fn either(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        let sizes = a.iter().chain(b).copied();
        if *self == Self::Largest { sizes.max() } else { sizes.min() }
    }

    fn both(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        Some((*a)? + (*b)?)
    }
}

impl StableSets {
    pub fn count(&self) -> Count {
        // Once there is one stable set, every part has a solution, and so each product on the way is a lower bound.
        match self.find() {
            Ok((Some(_), _)) => {}
            Ok((None, _)) => return Count::Exactly(BigUint::ZERO),
            Err(cause) => return Count::AtLeast(BigUint::ZERO, cause),
        }
        let mut product = BigUint::one();
        let (mut search, forced) = match Search::new(self, Counting) {
            Ok(Some(begun)) => begun,
            Ok(None) => return Count::Exactly(BigUint::ZERO),
            Err(cause) => return Count::AtLeast(product, cause),
        };
        for part in forced.parts.into_iter().rev() {
            match search.value(part) {
                Ok(count) => product *= count,
                Err(cause) => return Count::AtLeast(product * search.so_far().max(BigUint::one()), cause),
            }
        }
        Count::Exactly(product)
    }

    /// A stable set of the greatest or least size.
    pub fn extreme(&self, extreme: Extreme) -> Result<Option<Vec<Vertex>>> {
        if self.find()?.0.is_none() {
            return Ok(None);
        }
        let Some((mut search, forced)) = Search::new(self, extreme)? else { return Ok(None) };
        let mut set = forced.chosen;
        let mut parts = forced.parts;
        // Only the first value of each part takes a search: the way down to the best set is remembered.
        while let Some(part) = parts.pop() {
            let best = search.value(part.clone())?;
            let pivot = search.pivot(&part);
            for inside in [true, false] {
                let Some(branch) = search.branch(&part, pivot, inside) else { continue };
                if search.value_of_branch(&branch)? == best {
                    set.extend(branch.chosen);
                    parts.extend(branch.parts);
                    break;
                }
            }
        }
        Ok(Some(sorted(set)))
    }
}
