//! Reads a paragraph in either layout. It checks the syntax of actions, not their legality.

use treewright_base::{TextEdit, TextRange};

use crate::annotation::sentence_id::WCA_ID_KEY;
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::{SyntaxError, check_no_errors};
use crate::format_syntax::ReadResult;
use crate::model::action::Action;
use crate::model::limits::check_word_limit;
use crate::model::sentence::{ActionNode, Annotation, Sentence, Word};
use crate::model::surface::Surface;
use crate::model::tree::PLACEHOLDER;
use crate::text::lines::insert_blank_line_before;
use crate::text::paragraph::Paragraph;
use crate::text::quoting::quote_excerpt;
use crate::text::slice::TextSlice;
use crate::wca::action_reader::{is_action_list, read_actions};
use crate::wca::escaping::{parse_field, split_sense};
use crate::wca::fields::{Fields, NO_BREAK_SPACES};
use crate::wca::heading::{Heading, has_headings};

pub(super) fn read_wca_sentence(paragraph: &Paragraph) -> ReadResult {
    check_field_separators(&paragraph.rows)?;
    let mut builder = SentenceBuilder::default();
    let result = if has_headings(&paragraph.rows) {
        builder.read_three_line_layout(paragraph)
    } else {
        paragraph.rows.iter().try_for_each(|&row| builder.read_row(row))
    };
    builder.errors.extend(result.err());
    check_no_errors(builder.errors)?;
    Ok((!builder.words.is_empty()).then(|| Sentence {
        id: paragraph.find_attribute(WCA_ID_KEY),
        range: paragraph.range(),
        words: builder.words.into(),
        morphology: Box::default(),
        surface: Surface::default(),
        empty_elements: Box::default(),
        annotation: Annotation::Actions(builder.actions.into()),
    }))
}

/// The words and actions read so far.
#[derive(Default)]
struct SentenceBuilder {
    words: Vec<Word>,
    actions: Vec<ActionNode>,
    /// The errors after which reading continues. A method returns any other error.
    errors: Vec<SyntaxError>,
}

impl SentenceBuilder {
    fn read_action_list(&mut self, list: TextSlice) {
        if let Err(errors) = read_actions(list, &mut self.actions) {
            self.errors.extend(errors);
        }
    }

    fn read_row(&mut self, row: TextSlice) -> Result<(), SyntaxError> {
        if let Some((_, heading, _)) = Heading::parse(row) {
            let message = format!(
                "{} starts a line of the three-line layout, but this sentence has a row a word. \
                 Put a blank line before a new sentence, or a backslash before a word.",
                quote_excerpt(heading.text)
            );
            return Err(SyntaxError::new(
                SyntaxErrorKind::UnexpectedHeading,
                heading.range(),
                message,
            )
            .with_fix(FixKind::MarkAsWord, [TextEdit::insert(row.start, "\\")]));
        }
        let mut fields = Fields::new(row);
        let Some(form) = fields.next() else { return Ok(()) };
        let mut word = self.read_word(form)?;
        let after_word = fields.rest;
        if let Some(class) = fields.next() {
            if !class.text.starts_with(',') && is_action_list(after_word) {
                let message = format!(
                    "{} has no class: its actions start where the class should stand. Write the \
                     class first, or `_` to choose it later.",
                    quote_excerpt(form.text)
                );
                self.errors.push(
                    SyntaxError::new(SyntaxErrorKind::MissingClass, class.range(), message)
                        .with_fix(
                            FixKind::InsertClassPlaceholder,
                            [TextEdit::insert(class.start, "_ ")],
                        ),
                );
                return Ok(());
            }
            set_class(&mut word, class);
        }
        self.words.push(word);
        self.read_action_list(fields.rest);
        Ok(())
    }

    fn read_three_line_layout(&mut self, paragraph: &Paragraph) -> Result<(), SyntaxError> {
        let mut words = None;
        let mut classes = None;
        for &row in &paragraph.rows {
            let (heading, heading_text, rest) =
                Heading::parse(row).ok_or_else(|| build_missing_heading_error(row))?;
            let previous_line = match heading {
                Heading::Words => words.replace((heading_text, rest)),
                Heading::Classes => classes.replace((heading_text, rest)),
                Heading::Actions => {
                    self.read_action_list(rest);
                    None
                }
            };
            if previous_line.is_some() {
                return Err(build_duplicate_heading_error(paragraph.text, heading, heading_text));
            }
        }
        for form in Fields::new(words.unwrap_or_default().1) {
            self.words.push(self.read_word(form)?);
        }
        let (heading, classes) = classes.unwrap_or_default();
        let class_count = Fields::new(classes).count();
        if self.words.is_empty() && (class_count > 0 || !self.actions.is_empty()) {
            let message = "This sentence has no words. Add a `word:` line, or remove the blank \
                           line that parts it from its words.";
            return Err(SyntaxError::new(
                SyntaxErrorKind::MissingWords,
                paragraph.rows[0].range(),
                message,
            ));
        }
        if class_count > 0 && class_count != self.words.len() {
            let range = heading.range().cover(classes.range());
            return Err(build_class_count_error(range, self.words.len(), class_count));
        }
        for (word, class) in self.words.iter_mut().zip(Fields::new(classes)) {
            set_class(word, class);
        }
        Ok(())
    }

    fn read_word(&self, form: TextSlice) -> Result<Word, SyntaxError> {
        check_word_limit(self.words.len(), form.range())?;
        let class_range = TextRange::new(form.end(), form.end());
        Ok(Word {
            form: parse_field(form.text),
            range: form.range(),
            class_range,
            ..Word::default()
        })
    }
}

/// Checks that no row has no-break spaces for all its separators, as text from a web page may.
fn check_field_separators(rows: &[TextSlice]) -> Result<(), SyntaxError> {
    let has_only_no_break_spaces =
        |row: &&TextSlice| !row.text.contains([' ', '\t']) && row.text.contains(NO_BREAK_SPACES);
    let has_keyword = |row: &&TextSlice| {
        let mut later_fields = row.text.split(NO_BREAK_SPACES).skip(1);
        Heading::parse(**row).is_some()
            || later_fields.any(|field| field == Action::Shift.keyword())
    };
    let Some(first_row) = rows.iter().filter(has_only_no_break_spaces).find(has_keyword) else {
        return Ok(());
    };
    let replace_spaces = |row: &TextSlice| {
        TextEdit::replace_range(row.range(), row.text.replace(NO_BREAK_SPACES, " "))
    };
    let message =
        "No-break spaces join this line into one word. Separate its fields with ordinary spaces.";
    Err(SyntaxError::new(SyntaxErrorKind::NoBreakSpaces, first_row.range(), message).with_fix(
        FixKind::ReplaceNoBreakSpaces,
        rows.iter().filter(has_only_no_break_spaces).map(replace_spaces),
    ))
}

fn set_class(word: &mut Word, field: TextSlice) {
    let (class, sense) = split_sense(field.text);
    word.class = (class != PLACEHOLDER).then(|| parse_field(class));
    word.sense = sense.map(parse_field);
    word.class_range = field.range();
}

fn build_class_count_error(range: TextRange, word_count: usize, class_count: usize) -> SyntaxError {
    let kind = match (word_count, class_count) {
        (1, _) => SyntaxErrorKind::SeveralClassesForOneWord,
        (_, 1) => SyntaxErrorKind::OneClassForSeveralWords,
        _ => SyntaxErrorKind::ClassCountMismatch,
    };
    let word_noun = if word_count == 1 { "word" } else { "words" };
    let class_noun = if class_count == 1 { "class" } else { "classes" };
    let message = format!(
        "This sentence has {word_count} {word_noun} but {class_count} {class_noun}. Give each word \
         one class, or `_` to choose it later."
    );
    SyntaxError::new(kind, range, message)
}

fn build_missing_heading_error(row: TextSlice) -> SyntaxError {
    let error = SyntaxError::new(
        SyntaxErrorKind::MissingHeading,
        row.range(),
        "In the three-line layout every line starts with `word:`, `class:` or `action:`. If the \
         sentence has a row a word, put a backslash before its first word.",
    );
    if is_action_list(row) {
        return error
            .with_fix(FixKind::InsertActionHeading, [TextEdit::insert(row.start, "action: ")]);
    }
    error
}

fn build_duplicate_heading_error(
    text: &str,
    heading: Heading,
    heading_text: TextSlice,
) -> SyntaxError {
    let message = format!(
        "This sentence already has a {} line. Join the two, or put a blank line before a new sentence.",
        quote_excerpt(heading_text.text)
    );
    let error = SyntaxError::new(SyntaxErrorKind::DuplicateHeading, heading_text.range(), message);
    match heading {
        Heading::Words => error.with_fix(
            FixKind::InsertBlankLine,
            [insert_blank_line_before(text, heading_text.start)],
        ),
        Heading::Classes | Heading::Actions => error,
    }
}
