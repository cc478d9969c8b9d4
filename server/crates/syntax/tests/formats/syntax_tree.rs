//! Tests of the syntax trees of valid and invalid blocks.

use treewright_syntax::{Format, SyntaxKind, SyntaxNode, SyntaxTree};

use crate::assertions::read_document;

/// Asserts that the tokens and trivia of `tree` tile its text, and that its nodes are nested.
pub fn assert_lossless(tree: &SyntaxTree) {
    let assert_trivia = |gap: &str| {
        let is_trivia = |next: char| next.is_whitespace() || matches!(next, ',' | '\u{feff}');
        assert!(gap.chars().all(is_trivia), "{gap:?} is in no token of {:?}", tree.text());
    };
    let mut end = 0;
    for token in tree.iter_tokens() {
        assert_trivia(&tree.text()[end..token.range().start as usize]);
        end = token.range().end as usize;
    }
    assert_trivia(&tree.text()[end..]);
    for node in tree.iter_nodes() {
        for child in node.iter_children() {
            assert!(node.range().contains_range(child.range()), "{:?}", tree.text());
            assert_eq!(child.parent().map(SyntaxNode::range), Some(node.range()));
        }
    }
}

fn format_node(node: SyntaxNode) -> String {
    let children: Vec<_> = node.iter_children().map(format_node).collect();
    match node.kind() {
        SyntaxKind::OpeningBracket | SyntaxKind::ClosingBracket => node.text().into(),
        SyntaxKind::Cell(Some(column)) => format!("{column:?}:{}", node.text()),
        kind if kind.is_token() => format!("{kind:?}:{}", node.text()),
        _ => format!("[{}]", children.join(" ")),
    }
}

fn format_syntax_tree(format: Format, text: &str) -> String {
    let document = read_document(format, text);
    format_node(document.build_syntax_tree(&document.blocks()[0]).root())
}

#[test]
fn malformed_rows_keep_their_raw_cells() {
    assert_eq!(
        format_syntax_tree(Format::Conllu, "# a\r\n1\tx \t_\t\r\n"),
        "[Comment:# a [Id:1 Form:x  Lemma:_ Upos:]]"
    );
    assert_eq!(
        format_syntax_tree(Format::Conllu, "# global.columns = FORM X:Y ID\nx\ty\t1\tz"),
        "[Comment:# global.columns = FORM X:Y ID [Form:x Cell(None):y Id:1 Cell(None):z]]"
    );
}

#[test]
fn unclosed_tree_has_labels_and_leaves() {
    assert_eq!(
        format_syntax_tree(Format::Brackets, ";; a\n(NP (N hot dog) (P"),
        "[Comment:;; a [( Label:NP [( Label:N Leaf:hot dog )] [( Label:P]]]"
    );
}

#[test]
fn both_wca_layouts_have_fields_and_actions() {
    assert_eq!(
        format_syntax_tree(Format::Wca, "dog noun shift, reduse np, unary\n"),
        "[[Form:dog Class:noun [Keyword:shift] [Keyword:reduse ActionLabel:np] [Keyword:unary]]]"
    );
    assert_eq!(
        format_syntax_tree(Format::Wca, "word: a\nclass: x\naction: shift\nb\n"),
        "[[Heading:word: Form:a] [Heading:class: Class:x] [Heading:action: [Keyword:shift]] [Text:b]]"
    );
}

#[test]
fn token_at_a_boundary_is_not_the_bracket() {
    let document = read_document(Format::Brackets, "(N  dog)");
    let tree = document.build_syntax_tree(&document.blocks()[0]);
    let find_text = |offset| tree.find_token_at(offset).map(SyntaxNode::text);
    assert_eq!([1, 3, 7, 8].map(find_text), [Some("N"), None, Some("dog"), Some(")")]);
    assert_eq!(tree.find_token_before(3).map(SyntaxNode::text), Some("N"));
}
