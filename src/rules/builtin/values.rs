//! Built-ins for game values.

use num_bigint::BigUint;

use super::arguments::{Arguments, expected};
use super::row::{Row, costly};
use crate::cgt::{Form, Grundy};
use crate::error::{Error, Result};
use crate::rules::value::Value;

pub(super) static ROWS: &[Row] = &[
    costly(r#"form("text")"#, |call| Ok(Form::parse(call.text(&call[0])?, call.budget())?.into())).means(
        "A partizan game, in canonical form. Values add, subtract and compare, with each other and with numbers.",
        r#"torere calc 'form("{0|1}") + form("{0|0}")'"#,
        "1/2*",
    ),
    costly("confused(a, b)", |call| {
        Ok(as_form(&call[0])?.compare(as_form(&call[1])?, call.budget())?.is_none().into())
    })
    .means(
        "Whether neither is at least the other: the first player wins the difference.",
        r#"torere calc 'confused(form("*"), 0)'"#,
        "true",
    ),
    costly("temperature(v)", |call| Ok(as_form(&call[0])?.temperature(call.budget())?.into())).means(
        "How much it is worth to move first. The number p/2^k has -1/2^k.",
        r#"torere calc 'temperature(form("{3|-1}"))'"#,
        "2",
    ),
    costly("mean(v)", |call| Ok(as_form(&call[0])?.mean(call.budget())?.into())).means(
        "What each of many copies is worth.",
        r#"torere calc 'mean(form("{3|-1}"))'"#,
        "1",
    ),
    costly("infinite(values)", |call| Ok(Grundy::Infinite(call.each(&call[0], heap)?.into_iter().collect()).into()))
        .means(
            "The Grundy value of a loopy position that has no finite one, with its options' finite values.",
            "torere calc 'nim_sum([infinite([0, 2]), 1])'",
            "infinite([1, 3])",
        ),
];

/// Numbers count as game values.
pub(in crate::rules) fn as_form(value: &Value) -> Result<Form> {
    match value {
        Value::Form(form) => Ok(*form),
        Value::Number(number) => Ok(Form::number(number)),
        _ => Err(expected("a game value or a number is needed here", value)),
    }
}

/// The size of a nim heap.
pub(super) fn heap(call: &Arguments, value: &Value) -> Result<BigUint> {
    let size = call.number(value)?.to_bigint().and_then(|size| size.to_biguint());
    size.ok_or_else(|| Error::input(format!("`{}` needs whole numbers from 0, not {}", call.function, value.brief())))
}
