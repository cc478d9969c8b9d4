//! Builds an annotation tree from an analysis of running text.

use treewright_base::Symbol;

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::model::sentence::Word;
use crate::model::surface::SurfaceToken;
use crate::model::tree::Tree;
use crate::model::word_morphology::Morphology;

/// Everything that a model predicts for a sentence.
#[derive(Clone, Copy, Debug)]
pub struct CompleteAnalysis<'a> {
    /// The tokens, which cover `words`; empty if the running text is unknown.
    pub tokens: &'a [SurfaceToken],
    /// The words with their classes.
    pub words: &'a [Word],
    /// One entry for each word, or empty.
    pub morphology: &'a [Morphology],
    /// The phrases or arcs, which may be partial.
    pub tree: &'a Tree,
}

impl AnnotationTree<'static> {
    /// Creates a tree with no source text from `analysis`. Each class is an attribute of
    /// `class_kind`. Only a dependency tree gets `# text`, multiword tokens and `SpaceAfter`.
    pub fn from_complete_analysis(
        analysis: CompleteAnalysis<'_>,
        class_kind: AttributeKind,
    ) -> Self {
        let mut tree = Self::new("", TreeKind::from_tree(analysis.tree), class_kind);
        let tokens = if tree.kind() == TreeKind::Dependencies { analysis.tokens } else { &[] };
        if !tokens.is_empty() {
            let text = SurfaceToken::join_forms(tokens);
            let attribute = Attribute::new(AttributeKind::Metadata, &text).with_name("text", None);
            tree.push_attribute(NodeId::SENTENCE, attribute);
        }
        let mut tokens = tokens.iter().peekable();
        let push_word = |tree: &mut Self, index: usize| {
            let token = tokens.next_if(|token| token.words.start as usize == index);
            if let Some(token) = token.filter(|token| token.words.len() > 1) {
                let node = tree.push_node(NodeKind::MultiwordToken, None, None);
                tree.set_word_count(node, token.words.len());
                tree.push_attribute(node, Attribute::new(AttributeKind::Form, token.form.as_str()));
                tree.push_spacing(node, token);
            }
            let morphology = analysis.morphology.get(index).copied().unwrap_or_default();
            let node = tree.push_word(analysis.words[index], morphology);
            if let Some(token) = token.filter(|token| token.words.len() == 1) {
                tree.push_spacing(node, token);
            }
            node
        };
        tree.push_analysis(analysis.words.len(), analysis.tree, push_word, |_| None);
        tree
    }

    fn push_word(&mut self, word: Word, morphology: Morphology) -> NodeId {
        let node = self.push_node(NodeKind::Word, None, None);
        let values: [(_, Option<Symbol>); 5] = [
            (AttributeKind::Form, Some(word.form)),
            (AttributeKind::Lemma, morphology.lemma),
            (self.class_kind(), word.class),
            (self.secondary_tag_kind(), morphology.secondary_tag),
            (AttributeKind::Sense, word.sense),
        ];
        for (kind, value) in values {
            if let Some(value) = value {
                self.push_attribute(node, Attribute::new(kind, value.as_str()));
            }
        }
        for (name, value) in morphology.iter_features() {
            let attribute = Attribute::new(AttributeKind::Feature, value).with_name(name, None);
            self.push_attribute(node, attribute);
        }
        node
    }

    fn push_spacing(&mut self, node: NodeId, token: &SurfaceToken) {
        if !token.has_space_after {
            let attribute = Attribute::new(AttributeKind::Misc, "No").with_name("SpaceAfter", None);
            self.push_attribute(node, attribute);
        }
    }
}

impl AnnotationTree<'_> {
    /// Returns the kind of the attribute that holds [`Morphology::secondary_tag`].
    pub fn secondary_tag_kind(&self) -> AttributeKind {
        match self.class_kind() {
            AttributeKind::Xpos => AttributeKind::Upos,
            _ => AttributeKind::Xpos,
        }
    }
}
