//! The open choices of a sentence, and the edits that decide them.

use treewright_base::{TextEdit, TextRange};
use treewright_syntax::{AnnotationTree, Block, Document};

use crate::adjudication::alternatives::{Alternative, read_alternatives, write_alternatives};
use crate::adjudication::choice::{ChoiceKey, collect_disagreements};
use crate::change::Change;
use crate::differences::Difference;
use crate::partial_edits::apply_differences;
use crate::sentence_source::SentenceSource;
use crate::tree_alignment::align_trees;

/// A sentence whose comments hold the versions of several annotators.
pub struct OpenSentence<'a> {
    source: SentenceSource<'a>,
    tree: AnnotationTree<'a>,
    /// The alternatives, with their blocks.
    alternatives: Vec<(Alternative, Block)>,
    /// The block-relative ranges of the comments, of which there is at least one.
    comment_ranges: Vec<TextRange>,
}

/// A part of the annotation in which an annotator's version differs from the sentence.
pub struct OpenChoice {
    /// The block-relative range of that part.
    pub range: TextRange,
    /// A description of that part, such as `the deprel of “dog”`.
    pub subject: String,
    /// The distinct versions of that part. The first is the sentence's own.
    pub options: Vec<ChoiceOption>,
    key: ChoiceKey,
}

/// One way to decide an [`OpenChoice`].
pub struct ChoiceOption {
    /// The annotators who chose it.
    pub annotators: Vec<String>,
    /// Its changes to the sentence.
    pub changes: Vec<Change>,
    /// The version that it is taken from, or `None` if it has no changes.
    block: Option<Block>,
}

impl<'a> OpenSentence<'a> {
    /// Returns `None` if `source` has no alternatives.
    pub fn read(source: SentenceSource<'a>) -> Option<Self> {
        let (alternatives, comment_ranges) = read_alternatives(source);
        let read_block = |alternative: Alternative| {
            let edit = build_replacement(source, &alternative.text);
            (alternative, source.build_edited_block(&[edit]))
        };
        let alternatives: Vec<_> = alternatives.into_iter().map(read_block).collect();
        (!alternatives.is_empty()).then(|| Self {
            source,
            tree: source.build_tree(),
            alternatives,
            comment_ranges,
        })
    }

    /// Returns the block-relative range of the first comment with an alternative.
    pub fn first_comment_range(&self) -> TextRange {
        self.comment_ranges[0]
    }

    /// Returns the choices in text order.
    pub fn collect_choices(&self) -> Vec<OpenChoice> {
        let mut choices: Vec<OpenChoice> = Vec::new();
        for (_, block) in &self.alternatives {
            let tree = self.source.document.build_annotation_tree(block);
            for change in collect_disagreements(&tree, &self.tree) {
                let Some((difference, range)) = change.difference.as_ref().zip(change.range) else {
                    continue;
                };
                let key = ChoiceKey::new(difference, 1, &tree);
                if choices.iter().all(|choice| choice.key != key) {
                    let own =
                        ChoiceOption { annotators: Vec::new(), changes: Vec::new(), block: None };
                    choices.push(OpenChoice {
                        range,
                        subject: describe_subject(&change),
                        options: vec![own],
                        key,
                    });
                }
            }
        }
        for (alternative, block) in &self.alternatives {
            self.add_options(&mut choices, &alternative.annotator, block);
        }
        choices.sort_by_key(|choice| choice.range);
        choices
    }

    /// Adds the options of a parser called `name` to those of `choices` that are about the structure
    /// of the sentence. The block-relative `edits` give the sentence the parser's tree.
    pub fn add_parser_options(&self, choices: &mut [OpenChoice], name: &str, edits: &[TextEdit]) {
        let choices = choices.iter_mut().filter(|choice| choice.key.is_structural(&self.tree));
        self.add_options(choices, name, &self.source.build_edited_block(edits));
    }

    fn add_options<'c>(
        &self,
        choices: impl IntoIterator<Item = &'c mut OpenChoice>,
        annotator: &str,
        block: &Block,
    ) {
        let tree = self.source.document.build_annotation_tree(block);
        let all_changes = collect_disagreements(&self.tree, &tree);
        for choice in choices {
            let changes =
                all_changes.iter().filter(|change| has_key(change, 0, &tree, &choice.key));
            let changes: Vec<Change> = changes.cloned().collect();
            let is_same = |option: &&mut ChoiceOption| {
                option.changes.iter().map(Change::describe).eq(changes.iter().map(Change::describe))
            };
            match choice.options.iter_mut().find(is_same) {
                Some(option) => option.annotators.push(annotator.into()),
                None => choice.options.push(ChoiceOption {
                    annotators: vec![annotator.into()],
                    changes,
                    block: Some(block.clone()),
                }),
            }
        }
    }

    /// Returns the block-relative edits that decide `choice` as `option`, in the sentence and in
    /// every alternative. They remove the alternatives if no choice remains. Returns `None` if the
    /// option cannot be taken without others.
    pub fn decide_choice(
        &self,
        choice: &OpenChoice,
        option: &ChoiceOption,
    ) -> Option<Vec<TextEdit>> {
        let document = self.source.document;
        let edits = match &option.block {
            Some(block) => {
                let tree = document.build_annotation_tree(block);
                apply_differences(self.source, &tree, &extract_differences(option.changes.clone()))
                    .ok()?
            }
            None => Vec::new(),
        };
        let decided_block = self.source.build_edited_block(&edits);
        let decided = document.build_annotation_tree(&decided_block);
        let alignment = align_trees(&self.tree, &decided);
        let decided_keys: Vec<ChoiceKey> = match option.block {
            Some(_) => (extract_differences(collect_disagreements(&self.tree, &decided)).iter())
                .map(|difference| ChoiceKey::new(difference, 1, &self.tree))
                .collect(),
            None => vec![choice.key.clone()],
        };
        let mut alternatives = Vec::new();
        let mut is_open = false;
        for (alternative, block) in &self.alternatives {
            let tree = document.build_annotation_tree(block);
            let get_open_key = |change: Change| {
                let mut difference = change.difference?;
                // The decision may have moved a node that the alternative lacks.
                difference.new_node =
                    difference.new_node.and_then(|node| alignment.get_new_node(node));
                Some(ChoiceKey::new(&difference, 0, &decided))
            };
            let open_keys: Vec<ChoiceKey> = (collect_disagreements(&tree, &self.tree).into_iter())
                .filter(|change| !has_key(change, 1, &tree, &choice.key))
                .filter_map(get_open_key)
                .collect();
            let mut settled = collect_disagreements(&tree, &decided);
            settled.retain(|change| {
                decided_keys.iter().any(|key| has_key(change, 1, &tree, key))
                    && !open_keys.iter().any(|key| has_key(change, 0, &decided, key))
            });
            let mut copy = self.replace_sentence(&alternative.text);
            let source = self.get_source(&copy);
            let offset = source.offset();
            for edit in apply_differences(source, &decided, &extract_differences(settled))
                .ok()?
                .iter()
                .rev()
            {
                copy.apply_edit(edit.range.offset_by(offset).to_range(), &edit.text);
            }
            let source = self.get_source(&copy);
            is_open |= !collect_disagreements(&source.build_tree(), &decided).is_empty();
            alternatives.push(Alternative::new(&alternative.annotator, source));
        }
        Some(self.replace_comments(edits, if is_open { &alternatives } else { &[] }))
    }

    /// Returns each annotator, with the block-relative edits that decide every choice as they did.
    pub fn collect_whole_decisions(&self) -> Vec<(&str, Vec<TextEdit>)> {
        let mut decisions = Vec::new();
        for (alternative, block) in &self.alternatives {
            let tree = self.source.document.build_annotation_tree(block);
            let differences = extract_differences(collect_disagreements(&self.tree, &tree));
            if let Ok(edits) = apply_differences(self.source, &tree, &differences) {
                decisions.push((&*alternative.annotator, self.replace_comments(edits, &[])));
            }
        }
        decisions
    }

    /// Returns the block-relative edits that keep the sentence and remove the alternatives.
    pub fn remove_alternatives(&self) -> Vec<TextEdit> {
        self.replace_comments(Vec::new(), &[])
    }

    /// Adds to `edits` those that replace the stored alternatives with `alternatives`.
    fn replace_comments(
        &self,
        mut edits: Vec<TextEdit>,
        alternatives: &[Alternative],
    ) -> Vec<TextEdit> {
        let mut comments = write_alternatives(alternatives, self.source.document.line_ending());
        for &range in &self.comment_ranges {
            edits.push(TextEdit::replace_range(range, std::mem::take(&mut comments)));
        }
        edits.sort_by_key(|edit| edit.range);
        edits.dedup_by(|next, edit| edit.try_merge(next));
        let text = &self.source.block().text;
        edits.iter().filter_map(|edit| TextEdit::diff_range(text, edit.range, &edit.text)).collect()
    }

    /// Returns a copy of the document with `text` in place of the sentence, so that `text` is read
    /// and edited with the conventions of the file.
    fn replace_sentence(&self, text: &str) -> Document {
        let edit = build_replacement(self.source, text);
        let mut document = self.source.document.clone();
        document.apply_edit(edit.range.offset_by(self.source.offset()).to_range(), &edit.text);
        document
    }

    fn get_source<'d>(&self, document: &'d Document) -> SentenceSource<'d> {
        let block_index = self.source.block_index.min(document.blocks().len() - 1);
        SentenceSource { document, file_index: self.source.file_index, block_index }
    }
}

/// Returns the block-relative edit that replaces the sentence of `source` with `text`. Its leading
/// comments remain, because one of them may declare the columns of the file.
fn build_replacement(source: SentenceSource<'_>, text: &str) -> TextEdit {
    let (start, end) = (source.find_sentence_start(), source.block().text.trim_end().len());
    TextEdit::replace_range(TextRange::new(start, end.max(start)), text.trim_end())
}

/// Describes the part of the new tree that `change` concerns.
fn describe_subject(change: &Change) -> String {
    let Change { field, subject, values, .. } = change;
    match (subject.as_str(), values) {
        ("", [_, Some(value)]) => format!("the {field} {value}"),
        ("", [value, None]) => format!("no {field} {}", value.as_deref().unwrap_or_default()),
        _ => format!("the {field} of {subject}"),
    }
}

fn has_key(change: &Change, side: usize, other: &AnnotationTree<'_>, key: &ChoiceKey) -> bool {
    change
        .difference
        .as_ref()
        .is_some_and(|difference| ChoiceKey::new(difference, side, other) == *key)
}

fn extract_differences(changes: Vec<Change>) -> Vec<Difference> {
    changes.into_iter().filter_map(|change| change.difference).collect()
}
