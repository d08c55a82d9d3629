//! Lends a source to miette without copying it, and keeps very long lines out of diagnostics.

use std::ops::Range;
use std::sync::OnceLock;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{Span, controls};

/// Of a line with more bytes than this, only a part is quoted.
const LONG_LINE: usize = 400;
/// The bytes of such a line that are underlined at most, and that are quoted on each side.
const PART: usize = 60;

/// The source of this span.
#[derive(Clone, Debug)]
pub(crate) struct Quoted {
    span: Span,
    /// The text without its control characters, if it has any.
    masked: OnceLock<Option<String>>,
}

impl Quoted {
    pub fn new(span: &Span) -> Self {
        Self { span: span.clone(), masked: OnceLock::new() }
    }
}

impl Span {
    /// The part to underline.
    pub fn underlined(&self) -> Range<usize> {
        let text = &self.source.text;
        let range = self.range();
        if !is_near_long_line(text, &range) {
            return range;
        }
        let line_end = text[range.start..].find('\n').map_or(text.len(), |length| range.start + length);
        range.start..text.floor_char_boundary(range.end.min(line_end).min(range.start + PART))
    }
}

impl SourceCode for Quoted {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let text = &self.span.source.text;
        let text = self.masked.get_or_init(|| controls::masked(text)).as_ref().unwrap_or(text);
        let range = span.offset()..span.offset() + span.len();
        let quoted = text.get(range.clone()).ok_or(MietteError::OutOfBounds)?;
        if !is_near_long_line(text, &range) {
            return text.read_span(span, before, after);
        }
        // miette is trying to show two labels together. Refused, it shows them apart.
        if quoted.len() > LONG_LINE || quoted.contains('\n') {
            return Err(MietteError::OutOfBounds);
        }
        let line_start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[range.end..].find('\n').map_or(text.len(), |length| range.end + length);
        let start = text.floor_char_boundary(range.start.saturating_sub(PART).max(line_start));
        let end = text.floor_char_boundary((range.end + PART).min(line_end));
        let line = text[..line_start].matches('\n').count();
        let column = range.start - line_start;
        Ok(Box::new(MietteSpanContents::new(&text.as_bytes()[start..end], (start..end).into(), line, column, 0)))
    }
}

/// Whether a long line is among those of the range, or next to them.
fn is_near_long_line(text: &str, range: &Range<usize>) -> bool {
    let start = text[..range.start].rmatch_indices('\n').nth(1).map_or(0, |(at, _)| at);
    let end = text[range.end..].match_indices('\n').nth(1).map_or(text.len(), |(at, _)| range.end + at);
    text[start..end].lines().any(|line| line.len() > LONG_LINE)
}
