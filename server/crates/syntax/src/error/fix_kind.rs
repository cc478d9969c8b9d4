//! The fixes of syntax errors, and their titles.

use std::fmt;

/// The change that the fix of a [`SyntaxError`](crate::SyntaxError) makes. It displays as the title
/// of the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FixKind {
    /// Converts plain text to unannotated sentences.
    ConvertPlainText,
    /// Inserts a blank line between two sentences.
    InsertBlankLine,
    /// Escapes a word that is an opening bracket.
    EscapeBracket,
    /// Escapes the brackets inside a word.
    EscapeBracketsInWord,
    /// Escapes a backslash before a closing bracket.
    EscapeBackslash,
    /// Inserts the closing bracket of a leaf.
    CloseLeaf,
    /// Appends the missing closing brackets of a tree.
    CloseTree,
    /// Removes unmatched closing brackets.
    RemoveExtraBrackets,
    /// Removes an empty node.
    RemoveEmptyNode,
    /// Marks text as a word, with brackets or a backslash.
    MarkAsWord,
    /// Inserts the missing asterisk of a trace.
    InsertTraceAsterisk,
    /// Removes the `@` from a phrase label.
    RemovePartialPrefix,
    /// Replaces the spaces between columns with tabs.
    ReplaceSpacesWithTabs,
    /// Replaces repeated tabs with one tab.
    CollapseTabs,
    /// Inserts `_` into an empty column.
    FillEmptyColumn,
    /// Appends the missing columns of a row.
    AppendMissingColumns,
    /// Renumbers the words and all references to them.
    RenumberWords,
    /// Replaces a DEPREL with `_`.
    ClearRelation,
    /// Inserts `_` as the class of a word.
    InsertClassPlaceholder,
    /// Inserts the `action:` heading.
    InsertActionHeading,
    /// Replaces no-break spaces with ASCII spaces.
    ReplaceNoBreakSpaces,
    /// Replaces a mistyped field with the given action keyword.
    ReplaceWithKeyword(&'static str),
}

impl FixKind {
    /// Returns whether the fix changes only layout, so that it cannot select a wrong analysis.
    pub(crate) fn preserves_analysis(self) -> bool {
        matches!(
            self,
            Self::InsertBlankLine
                | Self::ReplaceSpacesWithTabs
                | Self::CollapseTabs
                | Self::FillEmptyColumn
                | Self::ReplaceNoBreakSpaces
        )
    }
}

impl fmt::Display for FixKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::ConvertPlainText => "Turn the text into sentences",
            Self::InsertBlankLine => "Insert a blank line",
            Self::EscapeBracket => "Escape the bracket",
            Self::EscapeBracketsInWord => "Escape the brackets",
            Self::EscapeBackslash => "Escape the backslash",
            Self::CloseLeaf => "Add `)`",
            Self::CloseTree => "Close the tree",
            Self::RemoveExtraBrackets => "Remove the extra `)`",
            Self::RemoveEmptyNode => "Remove the empty node",
            Self::MarkAsWord => "Make it a word",
            Self::InsertTraceAsterisk => "Add the star",
            Self::RemovePartialPrefix => "Remove the `@`",
            Self::ReplaceSpacesWithTabs => "Use tabs",
            Self::CollapseTabs => "Use single tabs",
            Self::FillEmptyColumn => "Insert `_`",
            Self::AppendMissingColumns => "Fill the last columns with `_`",
            Self::RenumberWords => "Renumber the words and heads",
            Self::ClearRelation => "Change to `_`",
            Self::InsertClassPlaceholder => "Insert `_` for the class",
            Self::InsertActionHeading => "Insert `action:`",
            Self::ReplaceNoBreakSpaces => "Use ordinary spaces",
            Self::ReplaceWithKeyword(keyword) => return write!(formatter, "Change to `{keyword}`"),
        })
    }
}
