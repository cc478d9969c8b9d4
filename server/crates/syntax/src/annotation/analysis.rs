//! Converts between an annotation tree and a parser's analysis: words and a [`Tree`].

use treewright_base::{Symbol, TextRange};

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::brackets::attributes::push_label_attributes;
use crate::brackets::labels::ROOT_LABEL;
use crate::model::sentence::Word;
use crate::model::tree::{Dependency, Phrase, ROOT_RELATION, Tree};
use crate::text::slice::TextSlice;

impl AnnotationTree<'static> {
    /// Creates a tree with no source text from `words` and `analysis`, which may be partial. Each
    /// class is an attribute of `class_kind`.
    pub fn from_analysis(words: &[Word], analysis: &Tree, class_kind: AttributeKind) -> Self {
        let mut tree = Self::new("", TreeKind::from_tree(analysis), class_kind);
        let push_word = |tree: &mut Self, index: usize| {
            let node = tree.push_node(NodeKind::Word, None, None);
            let Word { form, class, sense, .. } = words[index];
            let values = [
                (AttributeKind::Form, Some(form)),
                (class_kind, class),
                (AttributeKind::Sense, sense),
            ];
            for (kind, value) in values {
                if let Some(value) = value {
                    tree.push_attribute(node, Attribute::new(kind, value.as_str()));
                }
            }
            node
        };
        tree.push_analysis(words.len(), analysis, push_word, |_| None);
        tree
    }
}

/// The source of a phrase or an arc.
pub(crate) struct LabelSource {
    /// The range of the phrase.
    pub range: TextRange,
    /// The range of the label or relation.
    pub label_range: TextRange,
}

impl AnnotationTree<'_> {
    /// Returns the words and the structure that a parser reads. The words have no ranges.
    pub fn to_analysis(&self) -> (Vec<Word>, Tree) {
        let to_word = |&node: &NodeId| {
            let get_symbol = |kind| self.get_value(node, kind).map(Symbol::new);
            Word {
                form: get_symbol(AttributeKind::Form).unwrap_or_default(),
                class: get_symbol(self.class_kind()),
                sense: get_symbol(AttributeKind::Sense),
                ..Word::default()
            }
        };
        let tree = match self.kind() {
            TreeKind::Phrases => Tree::Phrases(
                self.nodes().iter().filter_map(|&node| self.to_phrase(node)).collect(),
            ),
            TreeKind::Dependencies => {
                Tree::Dependencies(self.words().iter().map(|&node| self.to_arc(node)).collect())
            }
        };
        (self.words().iter().map(to_word).collect(), tree)
    }

    /// Appends `word_count` words with the structure `analysis`, and rebuilds the indexes.
    ///
    /// `push_word` appends the word at an index. `find_source` returns the source of the phrase or
    /// arc at an index of `analysis`.
    pub(crate) fn push_analysis(
        &mut self,
        word_count: usize,
        analysis: &Tree,
        mut push_word: impl FnMut(&mut Self, usize) -> NodeId,
        find_source: impl Fn(usize) -> Option<LabelSource>,
    ) {
        match analysis {
            Tree::Phrases(phrases) => {
                let mut phrases = phrases.iter().enumerate().peekable();
                // The end and the ID of each phrase that contains the current word.
                let mut ancestors: Vec<(u32, NodeId)> = Vec::new();
                for position in 0..word_count as u32 {
                    while ancestors.pop_if(|(end, _)| *end <= position).is_some() {}
                    let mut parent = ancestors.last().map_or(NodeId::SENTENCE, |&(_, node)| node);
                    while let Some((index, phrase)) =
                        phrases.next_if(|(_, phrase)| phrase.words.start <= position)
                    {
                        parent = self.push_phrase(parent, phrase, find_source(index));
                        ancestors.push((phrase.words.end, parent));
                    }
                    let word = push_word(self, position as usize);
                    self.set_parent(word, Some(parent));
                }
            }
            Tree::Dependencies(arcs) => {
                let words: Vec<_> = (0..word_count).map(|index| push_word(self, index)).collect();
                for (index, (&word, arc)) in words.iter().zip(arcs).enumerate() {
                    let Some(Dependency { head, relation }) = *arc else { continue };
                    let get_word = |head: u32| words.get(head as usize).copied();
                    self.set_parent(word, head.map_or(Some(NodeId::SENTENCE), get_word));
                    let range = find_source(index).map(|source| source.label_range);
                    let attribute = Attribute::new(AttributeKind::Relation, relation.as_str());
                    self.push_attribute(word, Attribute { range, ..attribute });
                }
            }
        }
        self.rebuild_indexes();
    }

    fn push_phrase(
        &mut self,
        parent: NodeId,
        phrase: &Phrase,
        source: Option<LabelSource>,
    ) -> NodeId {
        let range = source.as_ref().map(|source| source.range);
        let node = self.push_node(NodeKind::Phrase, Some(parent), range);
        let label = format!("{}{}", phrase.label, phrase.tags);
        let label_range = source.map(|source| source.label_range);
        let start = label_range.map_or(0, |range| range.start as usize);
        push_label_attributes(self, node, TextSlice { text: &label, start }, false);
        // The parts of a label have their own ranges only if it is written without escapes.
        if label_range.is_none_or(|range| self.text()[range.to_range()] != label) {
            self.set_attribute_ranges(node, label_range);
        }
        node
    }

    /// Returns the phrase that `node` is to a parser, if any.
    pub fn to_phrase(&self, node: NodeId) -> Option<Phrase> {
        let words = self.get_tokens(node);
        let mut phrase = Phrase { label: Symbol::BLANK, tags: Symbol::BLANK, words };
        let is_outermost = self.get_parent(node) == Some(NodeId::SENTENCE);
        match self.get_kind(node) {
            _ if words.is_empty() => return None,
            // An action has one label, which the parser does not split.
            NodeKind::Phrase if self.actions().is_some() => {
                phrase.label = Symbol::new(self.get_value(node, AttributeKind::Label)?);
            }
            NodeKind::Phrase => {
                let category = self.get_value(node, AttributeKind::Category)?;
                if Phrase::is_placeholder(category) && self.is_root_phrase(node) {
                    return None;
                }
                let attributes = self.iter_attributes(node);
                let tags =
                    attributes.filter(|attribute| attribute.kind == AttributeKind::FunctionTag);
                phrase.label = Symbol::new(category);
                phrase.tags =
                    Symbol::new(&tags.flat_map(|tag| ["-", tag.value]).collect::<String>());
            }
            NodeKind::Grouping if is_outermost && !self.has_single_constituent(node) => {
                let label = self.get_value(node, AttributeKind::Label);
                phrase.label = Symbol::new(label.unwrap_or(ROOT_LABEL));
            }
            _ => return None,
        }
        Some(phrase)
    }

    /// Returns whether `node` covers all words and is inside no other phrase.
    fn is_root_phrase(&self, node: NodeId) -> bool {
        self.get_tokens(node).len() == self.words().len()
            && self.iter_ancestors(node).all(|ancestor| self.get_kind(ancestor) != NodeKind::Phrase)
    }

    /// Returns whether one phrase or word has all the words of the wrapper `node`.
    fn has_single_constituent(&self, node: NodeId) -> bool {
        self.nodes().iter().any(|&other| {
            matches!(self.get_kind(other), NodeKind::Phrase | NodeKind::Word)
                && self.get_tokens(other) == self.get_tokens(node)
        })
    }

    /// Returns the arc of the word `node`, if it has both a head and a relation.
    fn to_arc(&self, node: NodeId) -> Option<Dependency> {
        let parent = self.get_parent(node)?;
        let head = (parent != NodeId::SENTENCE).then(|| self.get_tokens(parent).start);
        let relation = match head {
            Some(_) => self.get_value(node, AttributeKind::Relation)?,
            None => ROOT_RELATION,
        };
        Some(Dependency { head, relation: Symbol::new(relation) })
    }
}
