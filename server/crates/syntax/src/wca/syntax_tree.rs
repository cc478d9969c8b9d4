//! Builds the syntax tree of a `.wca` block.

use crate::syntax_tree::builder::SyntaxTreeBuilder;
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::paragraphs::build_paragraph_syntax_tree;
use crate::syntax_tree::tree::SyntaxTree;
use crate::text::slice::TextSlice;
use crate::wca::action_reader::iter_action_fields;
use crate::wca::fields::Fields;
use crate::wca::heading::{Heading, has_headings};

/// Returns the tree of the block `text`.
pub(super) fn build_wca_syntax_tree(text: &str) -> SyntaxTree<'_> {
    build_paragraph_syntax_tree(text, |builder, paragraph, row| match Heading::parse(row.trim()) {
        Some((heading, heading_text, rest)) => {
            builder.push_token(SyntaxKind::Heading, heading_text.range());
            let kind = match heading {
                Heading::Words => SyntaxKind::Form,
                Heading::Classes => SyntaxKind::Class,
                Heading::Actions => return push_actions(builder, rest),
            };
            Fields::new(rest).for_each(|field| builder.push_token(kind, field.range()));
        }
        None if has_headings(&paragraph.rows) => {
            builder.push_token(SyntaxKind::Text, row.trim().range());
        }
        None => {
            let mut fields = Fields::new(row.trim());
            for (kind, field) in [SyntaxKind::Form, SyntaxKind::Class].into_iter().zip(&mut fields)
            {
                builder.push_token(kind, field.range());
            }
            push_actions(builder, fields.rest);
        }
    })
}

fn push_actions(builder: &mut SyntaxTreeBuilder, list: TextSlice) {
    for action in iter_action_fields(list) {
        builder.open_node(SyntaxKind::Action, action.range());
        builder.push_token(SyntaxKind::Keyword, action.keyword_field.range());
        if let Some(label) = action.label {
            builder.push_token(SyntaxKind::ActionLabel, label.range());
        }
        builder.close_node();
    }
}
