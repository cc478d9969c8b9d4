//! The links between the nodes of a tree that is stored as flat lists.

/// A child of a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constituent {
    /// The word at this index.
    Word(usize),
    /// The phrase at this index.
    Phrase(usize),
}

/// The nodes that are adjacent to one node of a tree.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each field is named after its relation to the node")]
pub struct Neighbours<Id> {
    pub parent: Option<Id>,
    pub previous_sibling: Option<Id>,
    pub next_sibling: Option<Id>,
    pub first_child: Option<Id>,
    pub last_child: Option<Id>,
}

impl<Id> Neighbours<Id> {
    /// The neighbours of a node that is not linked to any other.
    pub const NONE: Self = Self {
        parent: None,
        previous_sibling: None,
        next_sibling: None,
        first_child: None,
        last_child: None,
    };
}

impl<Id: Copy> Neighbours<Id> {
    /// Makes `child` the last child of `parent`. `get_index` returns a node's index in `table`.
    #[inline]
    pub fn append_child(
        table: &mut [Self],
        get_index: impl Fn(Id) -> usize,
        parent: Id,
        child: Id,
    ) {
        let parent_neighbours = &mut table[get_index(parent)];
        parent_neighbours.first_child.get_or_insert(child);
        let previous_sibling = parent_neighbours.last_child.replace(child);
        let child_neighbours = &mut table[get_index(child)];
        child_neighbours.parent = Some(parent);
        child_neighbours.previous_sibling = previous_sibling;
        if let Some(previous_sibling) = previous_sibling {
            table[get_index(previous_sibling)].next_sibling = Some(child);
        }
    }
}
