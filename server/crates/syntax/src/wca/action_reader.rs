//! Reads a list of actions.

use treewright_base::{TextEdit, TextRange};

use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::{SyntaxError, check_no_errors};
use crate::model::action::Action;
use crate::model::sentence::ActionNode;
use crate::text::quoting::quote_excerpt;
use crate::text::slice::TextSlice;
use crate::wca::escaping::parse_field;
use crate::wca::fields::Fields;
use crate::wca::keyword::Keyword;

/// The fields of one action, which may be invalid.
pub(super) struct ActionFields<'a> {
    pub keyword_field: TextSlice<'a>,
    /// The keyword, or `None` if `keyword_field` is not one.
    pub keyword: Option<Keyword>,
    pub label: Option<TextSlice<'a>>,
}

impl ActionFields<'_> {
    /// Returns the range of the keyword and the label.
    pub fn range(&self) -> TextRange {
        self.keyword_field.range().cover(self.label.unwrap_or(self.keyword_field).range())
    }
}

/// Returns the actions in `text`. A misspelled keyword takes a label if the nearest keyword does.
pub(super) fn iter_action_fields(text: TextSlice<'_>) -> impl Iterator<Item = ActionFields<'_>> {
    let mut fields = Fields::from_action_list(text).peekable();
    std::iter::from_fn(move || {
        let keyword_field = fields.next()?;
        let keyword = Keyword::parse(keyword_field.text);
        let nearest_keyword = keyword.or_else(|| Keyword::find_nearest(keyword_field.text));
        let takes_label = nearest_keyword.is_some_and(Keyword::takes_label);
        let label = fields.next_if(|label| takes_label && Keyword::parse(label.text).is_none());
        Some(ActionFields { keyword_field, keyword, label })
    })
}

/// Appends the actions in `text` to `actions`. Fails with an error for each invalid one, up to the
/// first field that does not resemble a keyword.
pub(super) fn read_actions(
    text: TextSlice,
    actions: &mut Vec<ActionNode>,
) -> Result<(), Vec<SyntaxError>> {
    let mut errors = Vec::new();
    for fields in iter_action_fields(text) {
        match read_action(&fields) {
            Ok(action) => actions.push(action),
            Err(error) => {
                errors.push(error);
                if Keyword::find_nearest(fields.keyword_field.text).is_none() {
                    break;
                }
            }
        }
    }
    check_no_errors(errors)
}

fn read_action(fields: &ActionFields) -> Result<ActionNode, SyntaxError> {
    let field = fields.keyword_field;
    let keyword = fields.keyword.ok_or_else(|| build_unknown_action_error(field))?;
    let (action, label_range) = match fields.label {
        Some(label) => (keyword.with_label(parse_field(label.text)), label.range()),
        None if keyword.takes_label() => return Err(build_missing_label_error(keyword, field)),
        None => (keyword.0, TextRange::new(field.end(), field.end())),
    };
    Ok(ActionNode { action, range: fields.range(), label_range })
}

/// Returns whether `text` is a syntactically valid, non-empty list of actions.
pub(super) fn is_action_list(text: TextSlice) -> bool {
    let mut actions = Vec::new();
    Fields::from_action_list(text).next().is_some_and(|first| Keyword::parse(first.text).is_some())
        && read_actions(text, &mut actions).is_ok()
}

/// Returns whether `text`, up to any comment, resembles possibly mistyped actions more than words.
pub(super) fn resembles_action_list(text: TextSlice) -> bool {
    let mut fields = Fields::from_action_list(text);
    let mut score = 0isize;
    while let Some(field) = fields.next().filter(|field| !field.text.starts_with('#')) {
        score += match Keyword::find_nearest(field.text) {
            _ if field.text == Action::Shift.keyword() => 2,
            Some(keyword) if keyword.takes_label() && fields.next().is_some() => 2,
            Some(_) => 1,
            None => -1,
        };
    }
    score > 0
}

fn build_unknown_action_error(field: TextSlice) -> SyntaxError {
    let cause = format!("{} is not an action.", quote_excerpt(field.text));
    if let Some(keyword) = Keyword::find_nearest(field.text).map(|keyword| keyword.0.keyword()) {
        return SyntaxError::new(
            SyntaxErrorKind::MistypedAction,
            field.range(),
            format!("{cause} Did you mean `{keyword}`?"),
        )
        .with_fix(
            FixKind::ReplaceWithKeyword(keyword),
            [TextEdit::replace_range(field.range(), keyword)],
        );
    }
    let (kind, advice) = if field.text.starts_with('#') {
        (SyntaxErrorKind::InlineComment, "A comment needs a line of its own.")
    } else {
        (
            SyntaxErrorKind::UnknownAction,
            "The actions are `shift`, `reduce LABEL`, `unary LABEL`, `left ROLE`, `right ROLE` and \
         `swap`. A space inside a word is written `\\ `.",
        )
    };
    SyntaxError::new(kind, field.range(), format!("{cause} {advice}"))
}

fn build_missing_label_error(keyword: Keyword, field: TextSlice) -> SyntaxError {
    let (kind, argument_name, example) = match keyword.0 {
        Action::Left(_) | Action::Right(_) => (SyntaxErrorKind::MissingRelation, "role", "agent"),
        _ => (SyntaxErrorKind::MissingLabel, "label", "np"),
    };
    let keyword = keyword.0.keyword();
    SyntaxError::new(
        kind,
        field.range(),
        format!("`{keyword}` needs a {argument_name}, as in `{keyword} {example}`."),
    )
}
