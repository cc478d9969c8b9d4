//! The three-way merge of a corpus file.

mod coindexation;
mod headers;
pub(crate) mod output;
mod sentence;
mod side;

use treewright_syntax::{Document, is_column_declaration};

use crate::merge::headers::find_column_declaration;
use crate::merge::output::{BYTE_ORDER_MARK, MergeWriter, MergedText};
use crate::merge::sentence::merge_sentence;
use crate::merge::side::{Insertion, Side};
use crate::sentence_alignment::align_sentences;
use crate::sentence_alignment::key::SentenceKey;
use crate::sentence_source::{SentenceSource, collect_sentences};

struct Merger<'a> {
    base: Vec<SentenceSource<'a>>,
    ours: Side<'a>,
    theirs: Side<'a>,
    writer: MergeWriter<'a>,
}

/// Merges the changes from `base` to `ours` with those from `base` to `theirs`. Conflict markers
/// have `marker_size` characters.
///
/// Returns `None` if only a text merge is safe: the sides declare different columns, have both changed
/// text that cannot be read, or have moved one sentence to different positions.
pub fn merge_documents(
    [base, ours, theirs]: [&Document; 3],
    marker_size: usize,
) -> Option<MergedText> {
    let has_unreadable_change =
        |edited| !iter_unreadable_texts(base).eq(iter_unreadable_texts(edited));
    if find_column_declaration(ours) != find_column_declaration(theirs)
        || has_unreadable_change(ours) && has_unreadable_change(theirs)
    {
        return None;
    }
    let has_new_line_ending = theirs.line_ending() != base.line_ending();
    let mut merger = Merger {
        base: collect_sentences([base]),
        ours: Side::new(base, ours),
        theirs: Side::new(base, theirs),
        writer: MergeWriter::new(
            if has_new_line_ending { theirs } else { ours },
            &[ours, theirs],
            marker_size,
        ),
    };
    let mut destinations = merger.ours.destinations.iter().zip(&merger.theirs.destinations);
    if destinations.any(|(ours, theirs)| ours.is_some() && theirs.is_some() && ours != theirs) {
        return None;
    }
    for slot in 0..=merger.base.len() {
        merger.write_insertions(slot);
        let is_moved = |side: &Side| side.destinations[slot].is_some();
        if slot < merger.base.len() && !is_moved(&merger.ours) && !is_moved(&merger.theirs) {
            merger.write_sentence(slot);
        }
    }
    let mut result = merger.writer.into_result();
    let [base_has_bom, ours_has_bom, theirs_has_bom] =
        [base, ours, theirs].map(|document| document.rope().get_char(0) == Some(BYTE_ORDER_MARK));
    let has_bom = if ours_has_bom == base_has_bom { theirs_has_bom } else { ours_has_bom };
    if has_bom {
        result.text.insert(0, BYTE_ORDER_MARK);
    }
    Some(result)
}

fn iter_unreadable_texts(document: &Document) -> impl Iterator<Item = &str> {
    let blocks = document.blocks().iter();
    blocks.filter(|block| !block.errors.is_empty()).map(|block| block.text.trim())
}

impl Merger<'_> {
    /// Writes the result of what both sides have done to base sentence `index`, and to those that
    /// either side has joined to it.
    fn write_sentence(&mut self, index: usize) {
        let unit = self.ours.find_unit(&self.theirs, index);
        if unit.is_empty() {
            return;
        }
        let base = &self.base[unit.clone()];
        let versions = [&self.ours, &self.theirs].map(|side| side.versions[unit.clone()].concat());
        let [ours, theirs] = versions.each_ref().map(Vec::as_slice);
        let is_base = |version: &[SentenceSource<'_>]| have_same_content(version, base);
        let is_reformatted = |version: &[SentenceSource<'_>]| {
            version.len() == base.len()
                && version.iter().zip(base).all(|(new, &old)| new.has_same_tokens(old))
        };
        match (ours, theirs) {
            _ if is_base(ours) && is_base(theirs) && ours[0].block() == base[0].block() => {
                self.writer.push_sentences(theirs);
            }
            _ if is_base(theirs) || have_same_content(ours, theirs) => {
                self.writer.push_sentences(ours);
            }
            _ if is_base(ours) => self.writer.push_sentences(theirs),
            (&[our_source], &[their_source])
                if let &[base] = base
                    && let Some(text) = merge_sentence(base, our_source, their_source) =>
            {
                self.writer.push_block(&text);
            }
            // A change of layout alone does not conflict with a removal, a split or a join.
            (reformatted, other) | (other, reformatted)
                if other.len() != base.len() && is_reformatted(reformatted) =>
            {
                self.writer.push_sentences(other);
            }
            _ => self.writer.push_conflict(ours, theirs),
        }
    }

    /// Writes the sentences that either side has put in `slot`, ours first.
    fn write_insertions(&mut self, slot: usize) {
        let additions = [&self.ours, &self.theirs].map(|side| side.collect_additions(slot));
        let [ours, theirs] = &additions;
        let replaces_same_sentence = [&self.ours, &self.theirs]
            .iter()
            .all(|side| side.versions.get(slot).is_some_and(Vec::is_empty));
        let is_shared = !ours.is_empty() && !theirs.is_empty();
        if is_shared {
            self.write_shared_additions(ours, theirs, replaces_same_sentence);
        }
        let is_our_move = |insertion: &Insertion| matches!(*insertion, Insertion::Moved(index) if self.ours.destinations[index].is_some());
        let their_insertions = self.theirs.insertions[slot].iter();
        let insertions: Vec<Insertion> = (self.ours.insertions[slot].iter())
            .chain(their_insertions.filter(|insertion| !is_our_move(insertion)))
            .copied()
            .collect();
        for insertion in insertions {
            match insertion {
                Insertion::Added(_) if is_shared => {}
                Insertion::Added(source) => self.writer.push_sentences(&[source]),
                Insertion::Moved(index) => self.write_sentence(index),
            }
        }
    }

    /// Writes the sentences that both sides have added in one slot. A sentence that both have is
    /// written once, and conflicts if it differs. If they `are_replacements` for one sentence, any
    /// difference is a conflict.
    fn write_shared_additions(
        &mut self,
        ours: &[SentenceSource<'_>],
        theirs: &[SentenceSource<'_>],
        are_replacements: bool,
    ) {
        if are_replacements && !have_same_content(ours, theirs) {
            return self.writer.push_conflict(ours, theirs);
        }
        let [our_keys, their_keys] = [ours, theirs].map(|sources| {
            sources.iter().copied().map(SentenceKey::from_source).collect::<Vec<_>>()
        });
        let mut their_remainder = Vec::new();
        let mut groups = align_sentences(&their_keys, &our_keys);
        groups.sort_by_key(|group| (group.new.is_empty(), group.new.start));
        for group in groups {
            let (our_part, their_part) = (&ours[group.new.clone()], &theirs[group.old.clone()]);
            let is_same_sentence = !our_part.is_empty()
                && !their_part.is_empty()
                && our_keys[group.new.start].is_same_sentence(&their_keys[group.old.start]);
            if is_same_sentence && !have_same_content(our_part, their_part) {
                self.writer.push_conflict(our_part, their_part);
            } else {
                self.writer.push_sentences(our_part);
                their_remainder.extend(group.old.filter(|_| !is_same_sentence));
            }
        }
        their_remainder.sort_unstable();
        for index in their_remainder {
            self.writer.push_sentences(&theirs[index..=index]);
        }
    }
}

/// Returns whether `left` and `right` have the same lines, apart from a column declaration.
fn have_same_content<'a>(left: &[SentenceSource<'a>], right: &[SentenceSource<'a>]) -> bool {
    let iter_lines = |source: &SentenceSource<'a>| {
        source.content().lines().skip_while(|line| is_column_declaration(line))
    };
    let are_equal = |(left, right)| iter_lines(left).eq(iter_lines(right));
    left.len() == right.len() && left.iter().zip(right).all(are_equal)
}
