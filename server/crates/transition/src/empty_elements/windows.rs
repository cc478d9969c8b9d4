//! The features that predict the empty elements of a phrase, and their positions.

use smallvec::SmallVec;
use treewright_base::{Constituent, Symbol};
use treewright_syntax::{ElementTemplate, EmptyElement, Phrase, Word};

use crate::features::count_bucket::bucket_count;
use crate::features::symbol_set::encode_symbol_set;

/// The number of slots that hold the set of the function tags of a phrase's children.
const TAG_SLOT_COUNT: usize = 5;

/// Extracts the windows of the empty-element tasks from one tree.
///
/// The parameter `known` has the elements that precede the current one: those of earlier phrases,
/// and the earlier ones of the current phrase.
#[derive(Debug)]
pub struct ElementWindows<'a> {
    pub(super) words: &'a [Word],
    pub(super) phrases: &'a [Phrase],
    /// For each phrase, its parent and its index among that parent's children.
    parents: Vec<Option<(usize, usize)>>,
    pub(super) children: Vec<SmallVec<[Constituent; 4]>>,
}

/// A position before, between or after the children of a phrase.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The index of the phrase.
    pub parent: usize,
    /// The number of words before it in the sentence.
    pub position: u32,
    child_index: usize,
}

impl<'a> ElementWindows<'a> {
    /// Indexes the parent and the children of each of `phrases`, which are in preorder.
    pub fn new(words: &'a [Word], phrases: &'a [Phrase]) -> Self {
        let mut parents = vec![None; phrases.len()];
        let mut children = vec![SmallVec::new(); phrases.len()];
        Phrase::visit_constituents(phrases, words.len(), |child, parent| {
            let Some(parent) = parent else { return };
            if let Constituent::Phrase(child) = child {
                parents[child] = Some((parent, children[parent].len()));
            }
            children[parent].push(child);
        });
        Self { words, phrases, parents, children }
    }

    /// Replaces the contents of `window` with the features that predict the next element of the
    /// phrase at index `node`.
    pub fn fill_template_window(
        &self,
        node: usize,
        known: &[EmptyElement],
        window: &mut Vec<Symbol>,
    ) {
        let children = &self.children[node];
        let mut ancestors = self.iter_ancestors(node).map(|(ancestor, _)| ancestor);
        let ancestors = [(); 3].map(|()| ancestors.next());
        let [parent, grandparent, _] = ancestors;
        let find_sibling = |offset: isize| {
            let (parent, index) = self.parents[node]?;
            self.children[parent].get(index.checked_add_signed(offset)?).copied()
        };
        window.clear();
        for phrase in [Some(node), parent] {
            window.extend(self.describe_child(phrase.map(Constituent::Phrase)));
            window.push(get_last_template(known, phrase));
        }
        let [first, second, third] = [0, 1, 2].map(|index| children.get(index).copied());
        let last = children.last().copied();
        let context = [grandparent.map(Constituent::Phrase), find_sibling(-1), find_sibling(1)];
        window.extend(
            context
                .into_iter()
                .chain([first, second, third, last])
                .map(|child| self.describe_child(child)[0]),
        );
        // An operator that needs a trace is usually the first child of a near ancestor.
        window.extend(ancestors.map(|ancestor| {
            let Some(ancestor) = ancestor else { return Symbol::BLANK };
            let start = self.phrases[ancestor].words.start;
            let initial =
                get_elements(known, ancestor).first().filter(|first| first.position == start);
            let first_child = self.children[ancestor].first().copied();
            initial.map_or(self.describe_child(first_child)[0], |element| element.template.0)
        }));
        // The forms in a phrase of words alone would make nearly every window distinct.
        let has_phrase = children.iter().any(|child| matches!(child, Constituent::Phrase(_)));
        let mut own_words = self.iter_words(node).filter(|_| has_phrase);
        let parent_word = parent.and_then(|parent| self.iter_words(parent).next());
        for word in [own_words.next(), own_words.next(), parent_word].map(Option::unwrap_or_default)
        {
            window.extend([word.form.features().lowercase, word.class.unwrap_or_default()]);
        }
        window.extend(self.collect_child_tags(children));
        window.extend(match last {
            Some(Constituent::Phrase(last)) => self.collect_child_tags(&self.children[last]),
            _ => self.collect_child_tags(&[]),
        });
    }

    /// Iterates over the gaps of the phrase at index `node` that can have its next element.
    pub fn iter_gaps(&self, node: usize, known: &[EmptyElement]) -> impl Iterator<Item = Gap> {
        let min_position = get_elements(known, node).last().map_or(0, |last| last.position);
        let starts = self.children[node].iter().map(|&child| self.get_start(child));
        (starts.chain([self.phrases[node].words.end]).enumerate())
            .map(move |(child_index, position)| Gap { parent: node, position, child_index })
            .filter(move |gap| gap.position >= min_position)
    }

    /// Replaces the contents of `window` with the features that predict whether the element with
    /// `template` is at `gap`.
    pub fn fill_gap_window(&self, template: ElementTemplate, gap: Gap, window: &mut Vec<Symbol>) {
        let (before, after) = self.children[gap.parent].split_at(gap.child_index);
        window.clear();
        window.extend([template.0, self.phrases[gap.parent].label]);
        window.extend([before, after].map(|children| bucket_count(children.len() as u32)));
        let (mut before, mut after) = (before.iter().rev(), after.iter());
        for child in [before.next(), before.next(), after.next(), after.next()] {
            window.extend(self.describe_child(child.copied()));
        }
    }

    /// Iterates over the ancestors of the phrase at index `node`, each with the index of its child
    /// that contains `node`.
    pub(super) fn iter_ancestors(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        std::iter::successors(self.parents[node], |&(parent, _)| self.parents[parent])
    }

    /// Iterates over the words that are children of the phrase at index `node`.
    pub(super) fn iter_words(&self, node: usize) -> impl Iterator<Item = Word> {
        self.children[node].iter().filter_map(|&child| match child {
            Constituent::Word(index) => Some(self.words[index]),
            Constituent::Phrase(_) => None,
        })
    }

    /// Returns the label and the function tags of `child`, or its class and a blank.
    pub(super) fn describe_child(&self, child: Option<Constituent>) -> [Symbol; 2] {
        match child {
            None => [Symbol::BLANK; 2],
            Some(Constituent::Word(index)) => {
                [self.words[index].class.unwrap_or_default(), Symbol::BLANK]
            }
            Some(Constituent::Phrase(index)) => {
                [self.phrases[index].label, self.phrases[index].tags]
            }
        }
    }

    /// Returns the number of words before `child`.
    pub(super) fn get_start(&self, child: Constituent) -> u32 {
        match child {
            Constituent::Word(index) => index as u32,
            Constituent::Phrase(index) => self.phrases[index].words.start,
        }
    }

    /// Returns the set of the function tags of `children`, which shows a missing subject.
    fn collect_child_tags(&self, children: &[Constituent]) -> [Symbol; TAG_SLOT_COUNT] {
        encode_symbol_set(children.iter().map(|&child| self.describe_child(Some(child))[1]))
    }
}

/// Returns the range of those of `elements` that are children of the phrase at index `parent`.
pub(super) fn find_elements(elements: &[EmptyElement], parent: usize) -> std::ops::Range<usize> {
    let count_before = |end| elements.partition_point(|element| (element.parent as usize) < end);
    count_before(parent)..count_before(parent + 1)
}

fn get_elements(elements: &[EmptyElement], parent: usize) -> &[EmptyElement] {
    &elements[find_elements(elements, parent)]
}

fn get_last_template(known: &[EmptyElement], parent: Option<usize>) -> Symbol {
    let last = parent.and_then(|parent| get_elements(known, parent).last());
    last.map_or(Symbol::BLANK, |element| element.template.0)
}
