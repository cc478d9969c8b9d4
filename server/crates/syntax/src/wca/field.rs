//! Finds the class, sense, action or label at a cursor in `.wca`.

use treewright_base::TextRange;

use crate::field::context::{FieldContext, FieldKind};
use crate::model::action::Action;
use crate::model::sentence::Word;
use crate::model::tree::PLACEHOLDER;
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::{SyntaxNode, SyntaxTree};
use crate::text::slice::TextSlice;
use crate::wca::escaping::{parse_field, split_sense};
use crate::wca::heading::Heading;
use crate::wca::keyword::Keyword;

/// Returns the field at `offset`. Between tokens, it is the field that typing there would start.
pub(crate) fn find_wca_field(syntax: &SyntaxTree<'_>, offset: usize) -> Option<FieldContext> {
    let row = syntax.root().iter_children().find(|row| row.range().contains_inclusive(offset))?;
    let token = syntax.find_token_at(offset);
    let mut words = read_words(syntax);
    let (token_kind, mut range) = match token {
        Some(token) => (token.kind(), token.range()),
        None => {
            let kind = predict_token_kind(row, syntax.find_token_before(offset)?, words.len())?;
            (kind, TextRange::new(offset, offset))
        }
    };
    let kind = match token_kind {
        SyntaxKind::Class => {
            let word_index = find_word_index(syntax, row, range.start)?;
            let word = words.get_mut(word_index)?;
            // A `%` at the end starts a sense that is still empty.
            let text = token.map_or("", SyntaxNode::text);
            let class = split_sense(text).0;
            let class = class.strip_suffix('%').filter(|stem| !stem.is_empty()).unwrap_or(class);
            let class_end = range.start + class.len() as u32;
            word.sense = None;
            if offset <= class_end as usize {
                (range.end, word.class) = (class_end, None);
                FieldKind::Class { word_index }
            } else {
                (range.start, word.class) = (class_end + 1, Some(parse_field(class)));
                FieldKind::Sense { word_index }
            }
        }
        SyntaxKind::Keyword => {
            range = token.and_then(SyntaxNode::parent).map_or(range, SyntaxNode::range);
            FieldKind::Action { preceding_actions: read_actions(syntax, range.start)? }
        }
        SyntaxKind::ActionLabel => {
            let mut preceding_actions = read_actions(syntax, range.start)?;
            let action = preceding_actions.pop()?;
            FieldKind::ActionLabel { preceding_actions, action }
        }
        _ => return None,
    };
    (!words.is_empty()).then_some(FieldContext { kind, range, words })
}

/// Returns the kind of a token that is inserted in `row` after `previous`, or `None` if it would
/// displace a class or a label. The sentence has `word_count` words.
fn predict_token_kind(
    row: SyntaxNode<'_>,
    previous: SyntaxNode<'_>,
    word_count: usize,
) -> Option<SyntaxKind> {
    let takes_label = Keyword::find_nearest(previous.text()).is_some_and(Keyword::takes_label);
    let mut classes = row.iter_children().filter(|token| token.kind() == SyntaxKind::Class);
    match (read_heading(row), previous.kind()) {
        (Some(Heading::Words), _) | (_, SyntaxKind::Text) => None,
        (Some(Heading::Classes), _) => (classes.count() < word_count).then_some(SyntaxKind::Class),
        // Without a class, the first action is in its position.
        (_, SyntaxKind::Form) => {
            classes.all(|class| Keyword::parse(class.text()).is_some()).then_some(SyntaxKind::Class)
        }
        (_, SyntaxKind::Keyword) if takes_label => {
            let label = previous.parent()?.find_child(SyntaxKind::ActionLabel);
            label.is_none().then_some(SyntaxKind::ActionLabel)
        }
        _ => Some(SyntaxKind::Keyword),
    }
}

fn read_heading(row: SyntaxNode<'_>) -> Option<Heading> {
    let text = row.find_child(SyntaxKind::Heading)?.text();
    Heading::parse(TextSlice { text, start: 0 }).map(|(heading, ..)| heading)
}

/// Returns the index of the word whose class starts at `class_start` in `row`.
fn find_word_index(
    syntax: &SyntaxTree<'_>,
    row: SyntaxNode<'_>,
    class_start: u32,
) -> Option<usize> {
    let count_preceding = |kind| {
        let tokens = syntax.iter_tokens();
        tokens.filter(|token| token.kind() == kind && token.range().start < class_start).count()
    };
    match read_heading(row) {
        Some(_) => Some(count_preceding(SyntaxKind::Class)),
        None => count_preceding(SyntaxKind::Form).checked_sub(1),
    }
}

/// Returns the words with the classes that are written so far.
fn read_words(syntax: &SyntaxTree<'_>) -> Vec<Word> {
    let (mut forms, mut classes) = (Vec::new(), Vec::new());
    for row in syntax.root().iter_children() {
        for token in row.iter_children() {
            match token.kind() {
                SyntaxKind::Form => forms.push(parse_field(token.text())),
                SyntaxKind::Class => classes.push(split_sense(token.text())),
                _ => {}
            }
        }
        if row.kind() == SyntaxKind::Row && read_heading(row).is_none() {
            classes.resize(forms.len(), (PLACEHOLDER, None));
        }
    }
    classes.resize(forms.len(), (PLACEHOLDER, None));
    let build_word = |(form, (class, sense)): (_, (&str, Option<&str>))| Word {
        form,
        class: (class != PLACEHOLDER).then(|| parse_field(class)),
        sense: sense.map(parse_field),
        ..Word::default()
    };
    forms.into_iter().zip(classes).map(build_word).collect()
}

/// Returns the actions that start before `end`, or `None` if one resembles no keyword.
fn read_actions(syntax: &SyntaxTree<'_>, end: u32) -> Option<Vec<Action>> {
    let read_action = |node: SyntaxNode<'_>| {
        let keyword = Keyword::find_nearest(node.find_child(SyntaxKind::Keyword)?.text())?;
        let label = node.find_child(SyntaxKind::ActionLabel);
        Some(label.map_or(keyword.0, |label| keyword.with_label(parse_field(label.text()))))
    };
    (syntax.iter_nodes())
        .filter(|node| node.kind() == SyntaxKind::Action && node.range().start < end)
        .map(read_action)
        .collect()
}
