//! The columns of a row.

use std::ops::Index;

use treewright_base::{TextEdit, TextRange};

use crate::conllu::class_column::ClassColumn;
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::lines::{find_last_line, get_first_line};
use crate::text::quoting::quote_excerpt;
use crate::text::slice::TextSlice;

/// The value of a column that is not annotated.
pub(crate) const UNSPECIFIED: &str = "_";

/// The number of standard columns.
pub(crate) const COLUMN_COUNT: usize = 10;

pub(super) const COLUMN_NAMES: [&str; COLUMN_COUNT] =
    ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];

pub(crate) const STANDARD_COLUMNS: [Option<Column>; COLUMN_COUNT] = {
    use Column::*;
    [
        Some(Id),
        Some(Form),
        Some(Lemma),
        Some(Upos),
        Some(Xpos),
        Some(Feats),
        Some(Head),
        Some(Deprel),
        Some(Deps),
        Some(Misc),
    ]
};

/// A standard column. Its value is its index in a file with no declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// The number of a word or empty node, or the range of a multiword token.
    Id = 0,
    /// The word form.
    Form = 1,
    /// The lemma.
    Lemma = 2,
    /// The universal part-of-speech tag.
    Upos = 3,
    /// The language-specific part-of-speech tag.
    Xpos = 4,
    /// The morphological features.
    Feats = 5,
    /// The ID of the basic head.
    Head = 6,
    /// The relation to the basic head.
    Deprel = 7,
    /// The arcs of the enhanced graph.
    Deps = 8,
    /// Any other annotation.
    Misc = 9,
}

/// The kind of a row, as determined by its ID column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowId {
    Word(usize),
    /// A multiword token, such as `3-4`.
    Range,
    /// A node that exists only in the enhanced graph, such as `8.1`.
    EmptyNode,
}

/// The standard columns of a row, trimmed. A column that the file lacks is an empty slice at the
/// end of the line.
pub(super) struct Row<'a>(pub [TextSlice<'a>; COLUMN_COUNT]);

impl RowId {
    pub fn parse(text: &str) -> Option<Self> {
        let is_pair = |separator| {
            text.split_once(separator)
                .is_some_and(|(left, right)| parse_number(left).and(parse_number(right)).is_some())
        };
        parse_number(text)
            .map(Self::Word)
            .or_else(|| is_pair('-').then_some(Self::Range))
            .or_else(|| is_pair('.').then_some(Self::EmptyNode))
    }
}

impl<'a> Row<'a> {
    /// Splits `line` into the ten standard columns.
    pub fn parse(line: TextSlice<'a>) -> Result<Self, SyntaxError> {
        Self::parse_columns(line, &STANDARD_COLUMNS)
    }

    /// Splits `line` into columns. Fails unless it has as many as `declared_columns` and none is
    /// empty.
    pub fn parse_columns(
        line: TextSlice<'a>,
        declared_columns: &[Option<Column>],
    ) -> Result<Self, SyntaxError> {
        let mut columns = [TextSlice { text: "", start: line.end() }; COLUMN_COUNT];
        let (mut count, mut first_empty) = (0, None);
        for value in split_columns(line) {
            if let Some(&Some(column)) = declared_columns.get(count) {
                columns[column as usize] = value;
            }
            if value.text.is_empty() {
                first_empty.get_or_insert((count, value.start));
            }
            count += 1;
        }
        if count != declared_columns.len() {
            return Err(build_column_count_error(line, count, declared_columns));
        }
        match first_empty {
            Some((index, offset)) => {
                Err(build_empty_column_error(line, index, offset, declared_columns))
            }
            None => Ok(Self(columns)),
        }
    }

    /// Assigns the `cells` of `line`, of which there may be any number, to `declared_columns`.
    pub fn from_cells(
        line: TextSlice<'a>,
        cells: &[TextSlice<'a>],
        declared_columns: &[Option<Column>],
    ) -> Self {
        let mut columns = [TextSlice { text: "", start: line.end() }; COLUMN_COUNT];
        for (&cell, column) in cells.iter().zip(declared_columns) {
            if let Some(column) = column {
                columns[*column as usize] = cell;
            }
        }
        Self(columns)
    }

    pub fn parse_id(&self) -> Result<RowId, SyntaxError> {
        let id = self[Column::Id];
        RowId::parse(id.text).ok_or_else(|| {
            let advice =
                "Write a word's number, a range such as `3-4`, or an empty node such as `8.1`.";
            SyntaxError::new(
                SyntaxErrorKind::InvalidId,
                id.range(),
                format!("{} is not an ID. {advice}", quote_excerpt(id.text)),
            )
        })
    }

    pub fn get_class(&self, class_column: ClassColumn) -> TextSlice<'a> {
        match class_column {
            ClassColumn::Upos => self[Column::Upos],
            ClassColumn::Xpos => self[Column::Xpos],
        }
    }
}

impl<'a> Index<Column> for Row<'a> {
    type Output = TextSlice<'a>;

    fn index(&self, column: Column) -> &TextSlice<'a> {
        &self.0[column as usize]
    }
}

/// Returns the tab-separated columns of `line`, trimmed.
#[inline]
pub(super) fn split_columns(line: TextSlice<'_>) -> impl Iterator<Item = TextSlice<'_>> {
    line.split('\t').map(|untrimmed| {
        let text = untrimmed.text;
        let bytes = text.as_bytes();
        let is_trimmed = bytes.first().is_some_and(u8::is_ascii_graphic)
            && bytes.last().is_some_and(u8::is_ascii_graphic);
        // A token may consist only of a no-break space.
        if is_trimmed || untrimmed.is_blank() && !text.is_ascii() {
            untrimmed
        } else {
            untrimmed.trim()
        }
    })
}

/// Returns the range of `column` in the row of `text` that contains `offset`. If the row lacks that
/// column, returns the empty range at its end.
pub(crate) fn find_cell_range(
    text: &str,
    offset: usize,
    declared_columns: &[Option<Column>],
    column: Column,
) -> TextRange {
    let start = find_last_line(&text[..offset]).map_or(0, |prefix| offset - prefix.len());
    let line = TextSlice { text: get_first_line(&text[start..]), start }.trim();
    let cell = split_columns(line).zip(declared_columns).find(|(_, name)| **name == Some(column));
    cell.map_or(TextRange::new(line.end(), line.end()), |(cell, _)| cell.range())
}

/// Replaces `cells` with those of `line`, which may be malformed. They are separated by tabs, unless
/// only splitting at all whitespace gives `column_count` of them.
pub(super) fn recover_cells<'a>(
    line: TextSlice<'a>,
    column_count: usize,
    cells: &mut Vec<TextSlice<'a>>,
) {
    cells.clear();
    cells.extend(split_columns(line));
    if cells.len() != column_count {
        let fields =
            cells.iter().flat_map(|cell| cell.split(' ')).filter(|field| !field.is_blank());
        let fields: Vec<_> = fields.collect();
        if fields.len() == column_count {
            *cells = fields;
        }
    }
}

/// Returns whether `value` is annotated: its column is present, and it is not `_`.
pub(super) fn is_specified(value: &str) -> bool {
    !value.is_empty() && value != UNSPECIFIED
}

/// Returns whether `line` has an ID and ten tab-separated columns.
pub(crate) fn is_conllu_row(line: &str) -> bool {
    line.split('\t').count() == COLUMN_COUNT
        && line.split('\t').next().and_then(RowId::parse).is_some()
}

/// Parses `text` as a decimal number without a sign.
pub(super) fn parse_number(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Returns the edit that separates the columns of `line` with single tabs, if it has
/// `column_count` whitespace-separated fields but another number of tab-separated ones.
pub(super) fn join_columns_with_tabs(line: TextSlice, column_count: usize) -> Option<TextEdit> {
    let columns: Vec<&str> = line.text.split_whitespace().take(column_count + 1).collect();
    let text = (columns.len() == column_count).then(|| columns.join("\t"))?;
    (line.text.split('\t').count() != column_count)
        .then(|| TextEdit::replace_range(line.range(), text))
}

pub(super) fn build_space_separator_error(line: TextSlice) -> SyntaxError {
    SyntaxError::new(
        SyntaxErrorKind::SpaceSeparatedColumns,
        line.range(),
        "Spaces separate the columns here, but CoNLL-U needs one tab between them.",
    )
}

/// Returns the error for column `index` of `line`, which is empty and starts at `offset`.
fn build_empty_column_error(
    line: TextSlice,
    index: usize,
    offset: usize,
    declared_columns: &[Option<Column>],
) -> SyntaxError {
    let subject = match declared_columns[index] {
        Some(column) => format!("The {} column", COLUMN_NAMES[column as usize]),
        None => format!("Column {}", index + 1),
    };
    let message = format!("{subject} is empty. Write `_` where there is no value.");
    let kind = SyntaxErrorKind::EmptyColumn(u8::try_from(index).unwrap_or(u8::MAX));
    SyntaxError::new(kind, line.range(), message)
        .with_fix(FixKind::FillEmptyColumn, [TextEdit::insert(offset, UNSPECIFIED)])
}

fn build_column_count_error(
    line: TextSlice,
    count: usize,
    declared_columns: &[Option<Column>],
) -> SyntaxError {
    if count == 1
        && line.text.contains(' ')
        && line.text.starts_with(|character: char| character.is_ascii_digit())
    {
        return build_space_separator_error(line);
    }
    let expected_count = declared_columns.len();
    let description = if declared_columns == STANDARD_COLUMNS {
        COLUMN_NAMES.join(", ")
    } else {
        "declared in `# global.columns`".into()
    };
    let message = format!(
        "A row needs {expected_count} columns with one tab between them, and this one has {count}. \
         They are {description}."
    );
    let error = SyntaxError::new(SyntaxErrorKind::WrongColumnCount, line.range(), message);
    match expected_count.checked_sub(count) {
        Some(missing_count) if count > 1 => error.with_fix(
            FixKind::AppendMissingColumns,
            [TextEdit::insert(line.end(), "\t_".repeat(missing_count))],
        ),
        _ => error,
    }
}
