//! Inserts line breaks and indentation in the style that a tree already has.

use std::borrow::Cow;

use treewright_base::TextRange;

use crate::brackets::context::BracketContext;
use crate::brackets::items::{Item, ItemKind};
use crate::text::lines::{
    TAB_WIDTH, compute_end_column, detect_line_ending, find_last_line, iter_lines,
};

/// The position of a phrase's children relative to its opening bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ChildAlignment {
    /// Aligned with the first child, which follows the label, as in CorpusSearch.
    Aligned,
    /// Indented by a fixed number of columns, as in the Penn Treebank.
    Step(usize),
}

/// The indentation style of one tree.
pub(super) struct IndentStyle {
    alignment: ChildAlignment,
    uses_tabs: bool,
    line_ending: &'static str,
    root_column: usize,
}

const PENN_INDENT_STEP: usize = 2;

/// A phrase whose closing bracket has not been reached.
#[derive(Clone, Copy)]
struct OpenPhrase {
    column: usize,
    /// The column of the first child if it is on the line of the label.
    first_child_column: usize,
    is_labelled: bool,
    source_range: Option<TextRange>,
}

/// The location of an item before an edit.
#[derive(Clone, Copy)]
struct ItemLocation {
    column: usize,
    parent: OpenPhrase,
    depth: usize,
}

impl IndentStyle {
    /// Returns the style of most lines in `items`, a tree that starts at `root_column`. A tree on
    /// one line gets the default style of its dialect.
    pub fn detect(context: &BracketContext, items: &[Item], root_column: usize) -> Self {
        let mut aligned_count = 0;
        let mut step_counts = [0; TAB_WIDTH + 1];
        let mut break_count = 0;
        let mut inline_phrase_count = 0;
        let mut parents = Vec::<OpenPhrase>::new();
        let mut column = root_column;
        for (index, item) in items.iter().enumerate() {
            column = compute_end_column(column, &item.leading_space);
            if let Some(parent) = parents.last().filter(|parent| parent.is_labelled)
                && item.kind != ItemKind::Close
            {
                let is_first_child =
                    items[index - 1].kind == ItemKind::Open && item.kind != ItemKind::Comment;
                if item.starts_line() {
                    break_count += 1;
                    aligned_count +=
                        usize::from(!is_first_child && column == parent.first_child_column);
                    let step = column.saturating_sub(parent.column);
                    if let Some(count) = step_counts.get_mut(step) {
                        *count += 1;
                    }
                } else {
                    inline_phrase_count +=
                        usize::from(is_first_child && item.kind == ItemKind::Open);
                }
            }
            column = advance_past_item(&mut parents, item, column);
        }
        let step = (1..step_counts.len())
            .max_by_key(|&step| (step_counts[step], step == PENN_INDENT_STEP));
        let step = step.unwrap_or(PENN_INDENT_STEP);
        let is_aligned = match break_count {
            0 => context.dialect.is_aligned,
            _ => {
                let tie_breaker =
                    usize::from(context.dialect.is_aligned && step != PENN_INDENT_STEP);
                aligned_count > 0
                    && aligned_count + inline_phrase_count + tie_breaker > step_counts[step]
            }
        };
        Self {
            alignment: if is_aligned {
                ChildAlignment::Aligned
            } else {
                ChildAlignment::Step(step)
            },
            uses_tabs: items
                .iter()
                .any(|item| item.starts_line() && item.leading_space.contains('\t')),
            line_ending: context.line_ending,
            root_column,
        }
    }

    /// Indents with tabs if one of `neighbour_texts` does, and no line of `items` is indented far
    /// enough to show the style.
    pub fn inherit_tabs(&mut self, items: &[Item], neighbour_texts: [&str; 2]) {
        let mut indents = items.iter().filter_map(|item| find_last_line(&item.leading_space));
        self.uses_tabs |= indents.all(|indent| indent.len() < TAB_WIDTH)
            && neighbour_texts
                .into_iter()
                .flat_map(iter_lines)
                .any(|line| line.text.starts_with('\t'));
    }

    /// Keeps the line breaks between `items`, adds those that phrases need, and indents each line.
    pub fn indent_items(&self, items: &mut [Item]) {
        self.indent_changed_items(&[], &[], items);
    }

    /// Indents the lines of `items`, and adds no line break.
    pub fn indent_lines(&self, items: &mut [Item]) {
        let mut parents = Vec::<OpenPhrase>::new();
        let mut column = self.root_column;
        for item in items {
            if let Some(&parent) = parents.last() {
                if item.starts_line() {
                    let is_closing = item.kind == ItemKind::Close;
                    let indentation =
                        if is_closing { parent.column } else { self.get_child_column(parent) };
                    item.leading_space = self.build_line_break(&item.leading_space, indentation);
                }
                column = compute_end_column(column, &item.leading_space);
            }
            column = advance_past_item(&mut parents, item, column);
        }
    }

    /// Indents `items`, the result of an edit of `old_items`. Items that stay adjacent keep their
    /// line breaks, and a line that stays in its phrase shifts only as far as that phrase does.
    pub fn reindent_items(&self, old_items: &[Item], items: &mut [Item]) {
        let locations = self.locate_items(old_items);
        let mut has_break = false;
        let mut has_break_in_phrase = false;
        let mut lacks_break = false;
        for (pair, location) in old_items.windows(2).zip(&locations[1..]) {
            let Some(ItemLocation { parent, depth, .. }) = *location else { continue };
            has_break |= pair[1].starts_line();
            has_break_in_phrase |= pair[1].starts_line() && parent.is_labelled;
            lacks_break |=
                !pair[1].starts_line() && self.needs_line_break(&pair[0], &pair[1], parent, depth);
        }
        let is_on_one_line = !has_break_in_phrase && (lacks_break || !has_break);
        if !is_on_one_line {
            self.indent_changed_items(old_items, &locations, items);
        }
    }

    fn indent_changed_items(
        &self,
        old_items: &[Item],
        old_locations: &[Option<ItemLocation>],
        items: &mut [Item],
    ) {
        let mut parents = Vec::<OpenPhrase>::new();
        let mut column = self.root_column;
        for index in 0..items.len() {
            if let Some(&parent) = parents.last() {
                let (previous, item) = (&items[index - 1], &items[index]);
                let old_index = item.find_in(old_items);
                let is_adjacent = old_index.is_some()
                    && old_index == previous.find_in(old_items).map(|index| index + 1);
                let starts_line = if is_adjacent {
                    item.starts_line()
                } else {
                    self.needs_line_break(previous, item, parent, parents.len())
                };
                let old_line = old_index
                    .filter(|&index| old_items[index].starts_line())
                    .and_then(|index| Some((&old_items[index], old_locations[index]?)))
                    .filter(|(_, location)| location.parent.source_range == parent.source_range);
                let child_column = self.get_child_column(parent);
                items[index].leading_space = match old_line {
                    _ if !starts_line && item.starts_line() => {
                        Item::new(item.kind, String::new()).leading_space
                    }
                    _ if !starts_line => item.leading_space.clone(),
                    Some((old_item, location))
                        if self.get_child_column(location.parent) == child_column =>
                    {
                        old_item.leading_space.to_string().into()
                    }
                    Some((old_item, location)) => {
                        let shifted_column = (location.column + child_column)
                            .saturating_sub(self.get_child_column(location.parent));
                        let indentation =
                            self.build_indentation(shifted_column.max(self.root_column + 1));
                        [old_item.leading_space.trim_end_matches([' ', '\t']), &indentation]
                            .concat()
                            .into()
                    }
                    None => self.build_line_break(&item.leading_space, child_column),
                };
                column = compute_end_column(column, &items[index].leading_space);
            }
            column = advance_past_item(&mut parents, &items[index], column);
        }
    }

    /// Returns the location of each of `items`. The first has none, because it has no parent.
    fn locate_items(&self, items: &[Item]) -> Vec<Option<ItemLocation>> {
        let mut parents = Vec::<OpenPhrase>::new();
        let mut column = self.root_column;
        let locate_item = |item: &Item| {
            column = compute_end_column(column, &item.leading_space);
            let location =
                parents.last().map(|&parent| ItemLocation { column, parent, depth: parents.len() });
            column = advance_past_item(&mut parents, item, column);
            location
        };
        items.iter().map(locate_item).collect()
    }

    /// Returns whether `item`, a child of `parent` at nesting `depth`, must start a line.
    fn needs_line_break(
        &self,
        previous: &Item,
        item: &Item,
        parent: OpenPhrase,
        depth: usize,
    ) -> bool {
        match (previous.kind, item.kind) {
            (ItemKind::Comment, _) => true,
            (_, ItemKind::Close) => false,
            (_, ItemKind::Comment) | (ItemKind::Leaf, ItemKind::Leaf) => item.starts_line(),
            (ItemKind::Open, kind) => {
                let is_stepped = self.alignment != ChildAlignment::Aligned && parent.is_labelled;
                is_stepped && (kind == ItemKind::Open || item.starts_line())
            }
            // An `ID` may follow the tree on its last line.
            (_, ItemKind::Leaf) if depth == 1 && !parent.is_labelled => item.starts_line(),
            _ => true,
        }
    }

    fn get_child_column(&self, parent: OpenPhrase) -> usize {
        match self.alignment {
            ChildAlignment::Step(step) if parent.is_labelled => parent.column + step,
            _ => parent.first_child_column,
        }
    }

    /// Returns a line ending and indentation up to `column`, reusing `old_space` if it matches.
    fn build_line_break<'a>(&self, old_space: &Cow<'a, str>, column: usize) -> Cow<'a, str> {
        let line_ending = detect_line_ending(old_space).unwrap_or(self.line_ending);
        let indentation = old_space.strip_prefix(line_ending).filter(|rest| {
            rest.bytes().all(|byte| matches!(byte, b' ' | b'\t'))
                && compute_end_column(0, rest) == column
        });
        if indentation.is_some() {
            return old_space.clone();
        }
        [line_ending, &self.build_indentation(column)].concat().into()
    }

    fn build_indentation(&self, column: usize) -> String {
        let tab_count = if self.uses_tabs { column / TAB_WIDTH } else { 0 };
        "\t".repeat(tab_count) + &" ".repeat(column - tab_count * TAB_WIDTH)
    }
}

/// Updates `parents` for `item`, which starts at `column`. Returns the column after it.
fn advance_past_item(parents: &mut Vec<OpenPhrase>, item: &Item, column: usize) -> usize {
    let end_column = compute_end_column(column, &item.text);
    match item.kind {
        ItemKind::Open => {
            parents.push(OpenPhrase {
                column,
                first_child_column: end_column + 1,
                is_labelled: !item.is_unlabelled(),
                source_range: item.source_range,
            });
        }
        ItemKind::Close => {
            parents.pop();
        }
        ItemKind::Leaf | ItemKind::Comment => {}
    }
    end_column
}
