//! The columns of a file, which CoNLL-U Plus declares in a `# global.columns` comment.

use std::borrow::Cow;

use crate::conllu::row::{COLUMN_NAMES, Column, STANDARD_COLUMNS};
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::characters::is_space;
use crate::text::paragraph::Paragraph;

/// The schema of a file with no declaration.
pub(crate) static STANDARD_SCHEMA: ColumnSchema = ColumnSchema {
    columns: Cow::Borrowed(&STANDARD_COLUMNS),
    project_names: Vec::new(),
    error_message: None,
};

/// The columns of a file in their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ColumnSchema {
    /// `None` is a project-specific column.
    columns: Cow<'static, [Option<Column>]>,
    /// The index and the name of each project-specific column.
    project_names: Vec<(usize, String)>,
    /// The reason why rows cannot be read with these columns.
    error_message: Option<String>,
}

impl ColumnSchema {
    /// Returns the schema that the first consecutive comments among a file's `lines` declare.
    pub fn from_lines(lines: impl Iterator<Item = impl AsRef<str>>) -> Self {
        lines
            .skip_while(|line| line.as_ref().chars().all(is_space))
            .take_while(|line| line.as_ref().trim_start_matches(is_space).starts_with('#'))
            .find_map(|line| parse_declaration(line.as_ref()).map(Self::from_names))
            .unwrap_or_else(|| STANDARD_SCHEMA.clone())
    }

    /// Returns the columns in their order. `None` is a project-specific column.
    pub fn columns(&self) -> &[Option<Column>] {
        &self.columns
    }

    /// Returns the name of the column at `index`, which must exist.
    pub fn get_name(&self, index: usize) -> &str {
        match self.columns[index] {
            Some(column) => COLUMN_NAMES[column as usize],
            None => {
                &self.project_names[self.project_names.partition_point(|name| name.0 < index)].1
            }
        }
    }

    /// Returns the zero-based index of `column` in a row, or `None` if the file lacks it.
    pub fn find_index(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|&declared| declared == Some(column))
    }

    /// Returns whether it has exactly the ten standard columns, in their order.
    pub fn is_standard(&self) -> bool {
        *self.columns == STANDARD_COLUMNS
    }

    /// Returns whether rows can be read: ID and FORM are present, and no column is repeated.
    pub fn is_readable(&self) -> bool {
        self.error_message.is_none()
    }

    /// Returns whether it has both HEAD and DEPREL.
    pub fn has_arc_columns(&self) -> bool {
        self.find_index(Column::Head).and(self.find_index(Column::Deprel)).is_some()
    }

    /// Fails if `paragraph` declares this schema and it is unreadable, or declares another schema.
    pub fn check_declarations(&self, paragraph: &Paragraph) -> Result<(), SyntaxError> {
        for comment in &paragraph.comments {
            let Some(names) = parse_declaration(comment.text) else { continue };
            let message = match &self.error_message {
                _ if Self::from_names(names) != *self => {
                    "These columns differ from those at the start of the file, and a file has one \
                     set of columns. Make this comment the first line of a file."
                }
                Some(message) => message,
                None => continue,
            };
            let kind = SyntaxErrorKind::InvalidColumnDeclaration;
            return Err(SyntaxError::new(kind, comment.range(), message));
        }
        Ok(())
    }

    /// Parses the whitespace-separated column `names` of a declaration.
    fn from_names(names: &str) -> Self {
        let columns: Vec<_> = names.split_whitespace().map(find_standard_column).collect();
        let find_error = |column: Column| {
            let name = COLUMN_NAMES[column as usize];
            match columns.iter().filter(|&&declared| declared == Some(column)).count() {
                0 if matches!(column, Column::Id | Column::Form) => Some(format!(
                    "`global.columns` has no {name} column, so no sentence of this file is read. \
                     Add the column."
                )),
                0 | 1 => None,
                count => Some(format!(
                    "`global.columns` names {name} {count} times, so no sentence of this file is \
                     read. Give each column its own name."
                )),
            }
        };
        let error_message = STANDARD_COLUMNS.into_iter().flatten().find_map(find_error);
        let project_names = (names.split_whitespace().enumerate())
            .filter(|&(index, _)| columns[index].is_none())
            .map(|(index, name)| (index, name.to_owned()))
            .collect();
        Self { columns: columns.into(), project_names, error_message }
    }
}

/// The key of the comment that declares the columns of a CoNLL-U Plus file.
pub const COLUMN_DECLARATION_KEY: &str = "global.columns";

/// Returns whether `line` is a `# global.columns` comment.
pub fn is_column_declaration(line: &str) -> bool {
    parse_declaration(line).is_some()
}

/// Returns the text after the `=` if `line` is a `# global.columns` comment.
fn parse_declaration(line: &str) -> Option<&str> {
    let comment = line.trim_start_matches(is_space).strip_prefix('#')?;
    comment.trim_start().strip_prefix(COLUMN_DECLARATION_KEY)?.trim_start().strip_prefix('=')
}

/// Returns the standard column with the case-insensitive `name`.
fn find_standard_column(name: &str) -> Option<Column> {
    match name.to_ascii_uppercase().as_str() {
        // The names in version 1 of Universal Dependencies.
        "UPOSTAG" => Some(Column::Upos),
        "XPOSTAG" => Some(Column::Xpos),
        name => STANDARD_COLUMNS[COLUMN_NAMES.iter().position(|&standard| standard == name)?],
    }
}
