//! The lines of a valid sentence, split into fields for editing.

use crate::model::sentence::{ActionNode, Annotation, Sentence};
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;
use crate::wca::fields::Fields;
use crate::wca::heading::{Heading, has_headings};

/// A line that is not a comment.
pub(super) struct SentenceLine<'a> {
    pub content: TextSlice<'a>,
    /// The heading, in the three-line layout.
    pub heading: Option<Heading>,
    /// The fields other than actions: a word and its class, or a heading and its words or classes.
    pub fields: Vec<TextSlice<'a>>,
    pub actions: &'a [ActionNode],
}

pub(super) fn get_written_actions(sentence: &Sentence) -> &[ActionNode] {
    match &sentence.annotation {
        Annotation::Actions(actions) => actions,
        _ => &[],
    }
}

/// Returns the rows of `paragraph`, each with its actions from `sentence`.
pub(super) fn split_sentence_lines<'a>(
    paragraph: &Paragraph<'a>,
    sentence: &'a Sentence,
) -> Vec<SentenceLine<'a>> {
    let is_three_line_layout = has_headings(&paragraph.rows);
    let mut rest = get_written_actions(sentence);
    let split_line = |&content: &TextSlice<'a>| {
        let actions;
        (actions, rest) =
            rest.split_at(rest.partition_point(|action| action.range.end <= content.range().end));
        let (heading, fields) = match Heading::parse(content).filter(|_| is_three_line_layout) {
            Some((Heading::Actions, heading_text, _)) => {
                (Some(Heading::Actions), vec![heading_text])
            }
            Some((heading, heading_text, remainder)) => {
                (Some(heading), [heading_text].into_iter().chain(Fields::new(remainder)).collect())
            }
            None => (None, Fields::new(content).take(2).collect()),
        };
        SentenceLine { content, heading, fields, actions }
    };
    paragraph.rows.iter().map(split_line).collect()
}

impl SentenceLine<'_> {
    /// Returns the end offset of the last field before the actions.
    pub fn fields_end(&self) -> usize {
        self.fields.last().map_or(self.content.start, |field| field.end())
    }

    /// Returns the part of `text` between the first two actions of the line.
    pub fn find_action_separator<'t>(&self, text: &'t str) -> Option<&'t str> {
        let [first, second, ..] = self.actions else { return None };
        Some(&text[first.range.end as usize..second.range.start as usize])
    }
}
