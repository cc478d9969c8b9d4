//! The candidate antecedents of an empty element, with their features.

use treewright_base::{Constituent, Symbol};
use treewright_syntax::{Antecedent, EmptyElement};

use crate::empty_elements::windows::{ElementWindows, find_elements};
use crate::features::count_bucket::bucket_count;

/// The number of enclosing phrases whose children are candidates.
const MAX_HEIGHT: usize = 8;

/// The maximum number of candidates among the children of one phrase, which bounds the time on a
/// flat tree.
const MAX_CANDIDATES_PER_PHRASE: usize = 8;

/// A node that may be the antecedent.
#[derive(Clone, Copy)]
struct Candidate {
    node: Antecedent,
    /// The number of words before the node.
    start: u32,
    category: Symbol,
    /// The function tags of a phrase, or the template of an element.
    details: Symbol,
    /// The label of its parent, unless that contains the element.
    enclosing_label: Symbol,
}

impl ElementWindows<'_> {
    /// Calls `visit` with each candidate antecedent of `elements[index]` and its window. Only the
    /// antecedents of the earlier `elements` are read.
    ///
    /// A candidate is a child of an enclosing phrase, or a grandchild with the element's category.
    pub fn visit_antecedents(
        &self,
        elements: &[EmptyElement],
        index: usize,
        mut visit: impl FnMut(Antecedent, &[Symbol]),
    ) {
        let EmptyElement { template, parent, position, .. } = elements[index];
        let parent = parent as usize;
        let category = Symbol::new(template.get_category());
        let ancestors = self.iter_ancestors(parent).map(|(ancestor, _)| ancestor);
        let mut previous = None;
        // The category and the details of each candidate that is nearer than the current one.
        let mut nearer: Vec<(Symbol, Symbol)> = Vec::new();
        for (height, ancestor) in
            (0..).zip(std::iter::once(parent).chain(ancestors).take(MAX_HEIGHT))
        {
            let mut candidates = self.collect_candidates(elements, ancestor, previous, category);
            candidates.retain(|candidate| candidate.node != Antecedent::Element(index as u32));
            candidates.sort_by_key(|candidate| candidate.start.abs_diff(position));
            for candidate in candidates.into_iter().take(MAX_CANDIDATES_PER_PHRASE) {
                let Candidate { node, start, details, .. } = candidate;
                let key = (candidate.category, details);
                let is_used = |element: &&EmptyElement| element.antecedent == Some(node);
                let first_reference = elements[..index].iter().find(is_used);
                let [previous_label, previous_tags] =
                    self.describe_child(previous.map(Constituent::Phrase));
                let window = [
                    template.0,
                    self.phrases[parent].label,
                    self.phrases[parent].tags,
                    self.phrases[ancestor].label,
                    previous_label,
                    previous_tags,
                    candidate.category,
                    details,
                    candidate.enclosing_label,
                    first_reference.map_or(Symbol::BLANK, |element| element.template.0),
                    bucket_count(height),
                    bucket_count((start < position).into()),
                    bucket_count((candidate.category == category).into()),
                    bucket_count(nearer.iter().filter(|&&other| other == key).count() as u32),
                ];
                visit(node, &window);
                nearer.push(key);
            }
            previous = Some(ancestor);
        }
    }

    /// Returns the candidates in the phrase `ancestor`, outside its child `excluded`.
    fn collect_candidates(
        &self,
        elements: &[EmptyElement],
        ancestor: usize,
        excluded: Option<usize>,
        category: Symbol,
    ) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for index in find_elements(elements, ancestor) {
            let EmptyElement { template, position, .. } = elements[index];
            candidates.extend(template.can_be_antecedent().then(|| Candidate {
                node: Antecedent::Element(index as u32),
                start: position,
                category: Symbol::new(template.get_category()),
                details: template.0,
                enclosing_label: Symbol::BLANK,
            }));
        }
        let create_candidate = |index: usize, enclosing_label| Candidate {
            node: Antecedent::Phrase(index as u32),
            start: self.phrases[index].words.start,
            category: self.phrases[index].label,
            details: self.phrases[index].tags,
            enclosing_label,
        };
        for child in self.iter_phrases(ancestor).filter(|&child| Some(child) != excluded) {
            candidates.push(create_candidate(child, Symbol::BLANK));
            let grandchildren =
                self.iter_phrases(child).filter(|&index| self.phrases[index].label == category);
            candidates.extend(
                grandchildren.map(|index| create_candidate(index, self.phrases[child].label)),
            );
        }
        candidates
    }

    /// Iterates over the phrases that are children of the phrase at index `node`.
    fn iter_phrases(&self, node: usize) -> impl Iterator<Item = usize> {
        self.children[node].iter().filter_map(|&child| match child {
            Constituent::Phrase(index) => Some(index),
            Constituent::Word(_) => None,
        })
    }
}
