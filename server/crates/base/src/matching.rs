//! A partial one-to-one mapping between two lists, on which every alignment is built.

/// A partial one-to-one mapping between the indices of an old list and a new list.
#[derive(Clone, Debug)]
pub struct Matching {
    new_indices: Vec<Option<u32>>,
    old_indices: Vec<Option<u32>>,
}

impl Matching {
    /// Creates a matching with no pairs between lists of `old_count` and `new_count` items.
    pub fn new(old_count: usize, new_count: usize) -> Self {
        Self { new_indices: vec![None; old_count], old_indices: vec![None; new_count] }
    }

    /// Returns the matching that pairs, in order, the equal items of `old_keys` and `new_keys`.
    pub fn from_keys<Key: Ord>(
        old_keys: impl ExactSizeIterator<Item = Key>,
        new_keys: impl ExactSizeIterator<Item = Key>,
    ) -> Self {
        let mut matching = Self::new(old_keys.len(), new_keys.len());
        matching.match_by_key(old_keys.enumerate(), new_keys.enumerate());
        matching
    }

    /// Returns the counterpart of the old item at `old_index`.
    #[inline]
    pub fn get_new_index(&self, old_index: usize) -> Option<usize> {
        Some((*self.new_indices.get(old_index)?)? as usize)
    }

    /// Returns the counterpart of the new item at `new_index`.
    #[inline]
    pub fn get_old_index(&self, new_index: usize) -> Option<usize> {
        Some((*self.old_indices.get(new_index)?)? as usize)
    }

    /// Yields the counterpart of each old item.
    pub fn iter_new_indices(&self) -> impl Iterator<Item = Option<usize>> {
        self.new_indices.iter().map(|index| index.map(|index| index as usize))
    }

    /// Yields the counterpart of each new item.
    pub fn iter_old_indices(&self) -> impl Iterator<Item = Option<usize>> {
        self.old_indices.iter().map(|index| index.map(|index| index as usize))
    }

    /// Pairs two unmatched items. `old_index` may be that of an item appended to the old list.
    #[inline]
    pub fn insert(&mut self, old_index: usize, new_index: usize) {
        if old_index >= self.new_indices.len() {
            self.new_indices.resize(old_index + 1, None);
        }
        self.new_indices[old_index] = Some(new_index as u32);
        self.old_indices[new_index] = Some(old_index as u32);
    }

    /// Pairs the unmatched items that have equal keys. `old_items` and `new_items` yield indices
    /// with their keys, and items with the same key are paired in that order.
    pub fn match_by_key<Key: Ord>(
        &mut self,
        old_items: impl Iterator<Item = (usize, Key)>,
        new_items: impl Iterator<Item = (usize, Key)>,
    ) {
        let old_items = sort_unmatched_items(old_items, &self.new_indices);
        let mut new_items =
            sort_unmatched_items(new_items, &self.old_indices).into_iter().peekable();
        for (old_index, old_key) in old_items {
            while new_items.next_if(|(_, new_key)| *new_key < old_key).is_some() {}
            if let Some((new_index, _)) = new_items.next_if(|(_, new_key)| *new_key == old_key) {
                self.insert(old_index, new_index);
            }
        }
    }
}

/// Returns the `items` that have no entry in `counterparts`, stably sorted by key.
fn sort_unmatched_items<Key: Ord>(
    items: impl Iterator<Item = (usize, Key)>,
    counterparts: &[Option<u32>],
) -> Vec<(usize, Key)> {
    let mut unmatched = Vec::with_capacity(items.size_hint().0);
    unmatched.extend(items.filter(|&(index, _)| counterparts[index].is_none()));
    unmatched.sort_by(|(_, left), (_, right)| left.cmp(right));
    unmatched
}
