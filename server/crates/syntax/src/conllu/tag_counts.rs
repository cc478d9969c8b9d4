//! Selects the class column from the tags that a corpus contains.

use std::iter::Sum;

use crate::conllu::class_column::ClassColumn;
use crate::conllu::row::{Column, RowId, is_specified};
use crate::conllu::schema::ColumnSchema;
use crate::text::lines::iter_lines;

/// The number of words that have a value in each tag column.
#[derive(Clone, Copy, Debug, Default)]
pub struct TagCounts {
    upos: isize,
    xpos: isize,
}

impl TagCounts {
    /// Returns XPOS if some word has an XPOS and none has a UPOS, and otherwise UPOS.
    pub fn select_column(self) -> ClassColumn {
        if self.upos == 0 && self.xpos > 0 { ClassColumn::Xpos } else { ClassColumn::Upos }
    }

    /// Counts the whole lines of `text`, which has the columns of `schema`. A `weight` of 1 adds
    /// them, and -1 removes them.
    pub(crate) fn count_lines(&mut self, text: &str, schema: &ColumnSchema, weight: isize) {
        let indices =
            [Column::Id, Column::Upos, Column::Xpos].map(|column| schema.find_index(column));
        let Some(last_index) = indices.into_iter().flatten().max() else { return };
        let columns = &schema.columns()[..=last_index];
        for line in iter_lines(text) {
            let (mut id, mut upos, mut xpos) = ("", "", "");
            for (column, value) in columns.iter().zip(line.trim().text.split('\t')) {
                match column {
                    Some(Column::Id) => id = value,
                    Some(Column::Upos) => upos = value,
                    Some(Column::Xpos) => xpos = value,
                    _ => {}
                }
            }
            if matches!(RowId::parse(id.trim()), Some(RowId::Word(_))) {
                self.upos += weight * isize::from(is_specified(upos.trim()));
                self.xpos += weight * isize::from(is_specified(xpos.trim()));
            }
        }
    }
}

impl Sum for TagCounts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |total, next| Self {
            upos: total.upos + next.upos,
            xpos: total.xpos + next.xpos,
        })
    }
}
