//! Builds a sentence from the nodes of a tree.

use treewright_base::{Symbol, TextEdit, TextRange, TokenRange};

use crate::annotation::node::NodeId;
use crate::brackets::context::BracketContext;
use crate::brackets::empty_element_reader::read_empty_elements;
use crate::brackets::escaping::unescape_leaf;
use crate::brackets::labels::{ROOT_LABEL, extract_function_tags, has_index, split_label};
use crate::brackets::leaves::{match_malformed_trace, strip_lemma};
use crate::brackets::node_info::{NodeRole, classify_nodes, detect_lemmas};
use crate::brackets::nodes::{Node, NodeTree, is_wrapper, split_class};
use crate::brackets::unsupported_formats::check_leaf_format;
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::{SyntaxError, check_no_errors};
use crate::format_syntax::ReadResult;
use crate::model::limits::{MAX_DEPTH, check_word_limit};
use crate::model::sentence::{Annotation, PhraseNode, Sentence, Word};
use crate::model::surface::Surface;
use crate::model::tree::{PLACEHOLDER, Phrase};
use crate::model::word_morphology::Morphology;
use crate::text::quoting::quote_excerpt;

/// Returns the sentence of `tree`, or `None` if it has no words.
pub(super) fn read_tree_sentence(context: &BracketContext, tree: &NodeTree) -> ReadResult {
    let node_infos = classify_nodes(context, tree);
    let Some(root) = node_infos.first().filter(|root| !root.words.is_empty()) else {
        return Ok(None);
    };
    let mut words = Vec::with_capacity(root.words.len());
    let mut phrases: Vec<PhraseNode> = Vec::with_capacity(node_infos.len() - root.words.len());
    let has_lemmas = detect_lemmas(context, tree, &node_infos);
    let mut morphology = Vec::new();
    let mut id = None;
    let mut errors = Vec::new();
    let mut finished = true;
    // The subtree end and the index in `phrases` of each enclosing phrase.
    let mut open_phrases: Vec<(usize, usize)> = Vec::with_capacity(32);
    let mut empty_roots = Vec::new();
    let mut empty_end = 0;
    for (index, (node, info)) in tree.nodes.iter().zip(&node_infos).enumerate() {
        while open_phrases.pop_if(|(subtree_end, _)| *subtree_end <= index).is_some() {}
        if info.words.is_empty() && index >= empty_end {
            empty_end = node.subtree_end;
            empty_roots.extend(open_phrases.last().map(|&(_, phrase_index)| (phrase_index, index)));
        }
        match info.role {
            NodeRole::Word => {
                check_word_limit(words.len(), node.word)?;
                if context.dialect.has_bare_traces
                    && let Err(error) = check_not_malformed_trace(tree, node)
                {
                    errors.push(error);
                }
                let word = read_leaf(tree, node, has_lemmas);
                words.push(word);
                morphology.extend(has_lemmas.then(|| read_lemma(tree, node, word)));
            }
            // A placeholder at the root only groups the words, and is not a phrase.
            NodeRole::Unfinished
                if phrases.is_empty()
                    && info.words == root.words
                    && tree.get_text(node.label) == PLACEHOLDER =>
            {
                finished = false;
            }
            NodeRole::Phrase | NodeRole::Unfinished => {
                finished &= info.role == NodeRole::Phrase;
                open_phrases.push((node.subtree_end, phrases.len()));
                check_phrase_depth(node, open_phrases.len())?;
                if let Err(error) = check_phrase_label(tree, node) {
                    errors.push(error);
                }
                phrases.push(read_phrase(tree, index, info.words));
            }
            NodeRole::Metadata if node.is_leaf() && tree.get_text(node.label) == "ID" => {
                id = Some(unescape_leaf(tree.get_text(node.word)).into());
            }
            NodeRole::Trace => {
                if let Some(&(_, phrase_index)) = open_phrases.last() {
                    phrases[phrase_index].is_anchored = true;
                }
            }
            NodeRole::Grouping | NodeRole::Empty | NodeRole::Metadata => {}
        }
    }
    let empty_elements = read_empty_elements(tree, &node_infos, &phrases, empty_roots);
    let annotation = Annotation::Phrases { phrases: phrases.into(), finished };
    let sentence = Sentence {
        id,
        range: tree.nodes[0].range,
        words: words.into(),
        morphology: Morphology::collect_if_annotated(morphology.into_iter()),
        surface: Surface::default(),
        annotation,
        empty_elements,
    };
    check_no_errors(errors)?;
    check_leaf_format(tree, &sentence)?;
    Ok(Some(sentence))
}

/// Returns the word of `leaf`, without the index and features of its class, and without its lemma
/// if the tree `has_lemmas`.
#[inline]
pub(super) fn read_leaf(tree: &NodeTree, leaf: &Node, has_lemmas: bool) -> Word {
    let (class, index) = split_class(tree, leaf);
    let leaf_text = tree.get_text(leaf.word);
    let form = if has_lemmas { strip_lemma(leaf_text) } else { leaf_text };
    Word {
        form: Symbol::new(&unescape_leaf(form)),
        class: (class != PLACEHOLDER).then(|| Symbol::new(class)),
        sense: None,
        range: TextRange::new(0, form.len()).offset_by(leaf.word.start as usize),
        class_range: TextRange::new(0, class.len() + index.len())
            .offset_by(leaf.label.start as usize),
    }
}

/// Returns the lemma that follows the form of `word` in `leaf`.
fn read_lemma(tree: &NodeTree, leaf: &Node, word: Word) -> Morphology {
    let lemma = tree.get_text(leaf.word)[word.range.len()..].strip_prefix('-');
    let lemma = lemma.filter(|&lemma| lemma != PLACEHOLDER);
    Morphology {
        lemma: lemma.map(|lemma| Symbol::new(&unescape_leaf(lemma))),
        ..Morphology::default()
    }
}

/// Returns the phrase of node `index`, which covers `words`.
#[inline]
pub(super) fn read_phrase(tree: &NodeTree, index: usize, words: TokenRange) -> PhraseNode {
    let node = &tree.nodes[index];
    let (label, rest) = if is_wrapper(tree, index) {
        (ROOT_LABEL, "")
    } else {
        split_label(tree.get_text(node.label))
    };
    PhraseNode {
        phrase: Phrase { label: Symbol::new(label), tags: extract_function_tags(rest), words },
        // The sentence node precedes the nodes of `tree`.
        node: NodeId::from_index(index + 1),
        is_anchored: !rest.is_empty() && has_index(tree.get_text(node.label)),
    }
}

#[inline]
fn check_not_malformed_trace(tree: &NodeTree, leaf: &Node) -> Result<(), SyntaxError> {
    let word = tree.get_text(leaf.word);
    let Some((trace, index)) = match_malformed_trace(word) else { return Ok(()) };
    let message = format!(
        "{} looks like the trace `{trace}` with a star missing. If it is a word, write its star as \
         `\\*`.",
        quote_excerpt(word)
    );
    let edit = TextEdit::replace_range(leaf.word, [trace, index].concat());
    Err(SyntaxError::new(SyntaxErrorKind::MalformedTrace, leaf.word, message)
        .with_fix(FixKind::InsertTraceAsterisk, [edit]))
}

/// Checks the nesting `depth` of the phrase at `node`.
#[inline]
fn check_phrase_depth(node: &Node, depth: usize) -> Result<(), SyntaxError> {
    if depth > MAX_DEPTH {
        let message =
            format!("This tree is more than {MAX_DEPTH} phrases deep. Flatten or split it.");
        return Err(SyntaxError::new(SyntaxErrorKind::TreeTooDeep, node.opening_range(), message));
    }
    Ok(())
}

#[inline]
fn check_phrase_label(tree: &NodeTree, node: &Node) -> Result<(), SyntaxError> {
    let label = tree.get_text(node.label);
    if label.starts_with('@') {
        let message = format!(
            "{} cannot be a label, because `@` marks the parser's partial phrases. Rename the \
             phrase, or remove its brackets.",
            quote_excerpt(label)
        );
        let new_label = label.trim_start_matches('@');
        return Err(SyntaxError::new(SyntaxErrorKind::PartialPhraseLabel, node.label, message)
            .with_fix(
                FixKind::RemovePartialPrefix,
                [TextEdit::replace_range(node.label, new_label)],
            ));
    }
    Ok(())
}
