//! The files of one corpus and the indexes of their rules, updated incrementally.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_base::{FileId, TextRange};
use treewright_syntax::{
    Annotation, Block, BlockChange, ClassColumn, Document, Format, Sentence, TagCounts,
};
use treewright_transition::{
    ParserConfig, RuleCounts, RuleIndex, SentenceId, SystemKind, Task, WindowKey,
};

use crate::corpus_change::CorpusChange;
use crate::corpus_file::{CorpusFile, FileContent, IdentifiedBlock};
use crate::corpus_id::CorpusId;
use crate::root_relations::RootRelationCounts;
use crate::settings::file::SETTINGS_FILE;
use crate::settings::values::Settings;

/// The minimum number of blocks that justifies the thread pool. A keystroke changes fewer, and must
/// not queue behind other jobs.
pub const MIN_PARALLEL_BLOCKS: usize = 64;

/// Files of one format whose rules are checked against each other and trained together.
#[derive(Debug)]
pub struct Corpus {
    id: CorpusId,
    settings: Settings,
    indexes_rules: bool,
    config: ParserConfig,
    files: FxHashMap<FileId, CorpusFile>,
    /// The keys of `files`, in corpus order.
    file_ids_by_path: BTreeMap<Arc<Path>, FileId>,
    locations: FxHashMap<SentenceId, SentenceLocation>,
    last_sentence_id: u32,
    /// The number of sentences with phrase actions minus the number with dependency actions.
    phrase_vote_margin: isize,
    rule_indexes: Vec<(Task, RuleIndex)>,
    root_relations: RootRelationCounts,
}

/// The position of a block in its corpus. Locations sort in corpus order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SentenceLocation {
    /// The path of `file`. All locations in a file share one allocation.
    pub path: Arc<Path>,
    /// The index of the block in the file's document.
    pub block_index: usize,
    /// The file that contains the block.
    pub file: FileId,
}

impl Corpus {
    /// Returns the root and the format.
    pub fn id(&self) -> &CorpusId {
        &self.id
    }

    /// Returns the settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Returns the path at which the settings file is or would be created, or `None` if the corpus
    /// is a single file, which cannot have one.
    pub fn settings_path(&self) -> Option<PathBuf> {
        if self.file_ids_by_path.contains_key(self.id.root.as_path()) {
            return None;
        }
        // A new file at the root would shadow the settings inherited from above it.
        let source_path = self.settings.source_path.clone();
        Some(source_path.unwrap_or_else(|| self.id.root.join(SETTINGS_FILE)))
    }

    /// Returns the window, and the transition system that most sentences use.
    pub fn config(&self) -> ParserConfig {
        self.config
    }

    /// Returns false if the corpus is loaded with
    /// [`SentencesOnly`](crate::LoadMode::SentencesOnly), which leaves the rule indexes empty.
    pub fn indexes_rules(&self) -> bool {
        self.indexes_rules
    }

    /// Returns the files, in path order.
    pub fn files(&self) -> impl Iterator<Item = &CorpusFile> {
        self.file_ids_by_path.values().map(|file| &self.files[file])
    }

    /// Returns the IDs of the files, in path order.
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.file_ids_by_path.values().copied()
    }

    /// Returns the file with the ID `file`, if the corpus contains it.
    pub fn get_file(&self, file: FileId) -> Option<&CorpusFile> {
        self.files.get(&file)
    }

    /// Returns the file at `path`, if the corpus contains it.
    pub fn find_file(&self, path: &Path) -> Option<&CorpusFile> {
        self.get_file(*self.file_ids_by_path.get(path)?)
    }

    /// Returns the names that occur in the FEATS column.
    pub fn collect_feature_names(&self) -> FxHashSet<String> {
        let sentences = self.iter_blocks().filter_map(|(_, block)| block.sentence.as_ref());
        let names: FxHashSet<&str> = (sentences.flat_map(|sentence| &sentence.morphology))
            .flat_map(|morphology| morphology.iter_features().map(|(name, _)| name))
            .collect();
        names.into_iter().map(String::from).collect()
    }

    /// Returns every block with its ID, in corpus order.
    pub fn iter_blocks(&self) -> impl Iterator<Item = &IdentifiedBlock> {
        self.files().flat_map(CorpusFile::identified_blocks)
    }

    /// Returns every block in corpus order, which is the input of a trainer.
    pub fn collect_blocks(&self) -> Vec<Arc<Block>> {
        self.files().flat_map(|file| file.document.blocks()).cloned().collect()
    }

    /// Returns the rule index of `task`, or `None` unless it [is checked](Task::is_checked).
    pub fn get_rule_index(&self, task: Task) -> Option<&RuleIndex> {
        let (_, rule_index) =
            self.rule_indexes.iter().find(|(indexed_task, _)| *indexed_task == task)?;
        Some(rule_index)
    }

    /// Returns the counts of the indexed rules of `task`.
    pub fn get_rule_counts(&self, task: Task) -> RuleCounts {
        self.get_rule_index(task).map(RuleIndex::counts).unwrap_or_default()
    }

    /// Returns the location of the block `id`, or `None` if it has been removed.
    pub fn get_location(&self, id: SentenceId) -> Option<&SentenceLocation> {
        self.locations.get(&id)
    }

    /// Returns the counts of the relations that attach roots.
    pub fn root_relations(&self) -> &RootRelationCounts {
        &self.root_relations
    }

    /// Returns the column that holds the classes in all files, or `None` unless they are CoNLL-U.
    pub fn get_class_column(&self) -> Option<ClassColumn> {
        if self.id.format != Format::Conllu {
            return None;
        }
        let tag_counts = self.files.values().map(|file| file.document.get_tag_counts());
        self.settings.class_column.or_else(|| Some(tag_counts.sum::<TagCounts>().select_column()))
    }

    /// Creates a corpus without files.
    pub(crate) fn new(id: CorpusId, settings: Settings, indexes_rules: bool) -> Self {
        let config = ParserConfig {
            system: select_system(id.format, 0),
            window: settings.get_window(id.format),
        };
        Self {
            id,
            settings,
            indexes_rules,
            config,
            files: FxHashMap::default(),
            file_ids_by_path: BTreeMap::new(),
            locations: FxHashMap::default(),
            last_sentence_id: 0,
            phrase_vote_margin: 0,
            rule_indexes: create_rule_indexes(config),
            root_relations: RootRelationCounts::default(),
        }
    }

    /// Copies the `[severity]` table of `settings`, on which no block or index depends.
    pub(crate) fn copy_severity_overrides(&mut self, settings: &Settings) {
        self.settings.severity.clone_from(&settings.severity);
    }

    /// Removes `removed_files`, and adds or replaces the files in `contents`.
    pub(crate) fn replace_files(
        &mut self,
        contents: Vec<FileContent>,
        removed_files: &[FileId],
    ) -> CorpusChange {
        let mut change = CorpusChange::default();
        for file in removed_files.iter().filter_map(|file| self.files.remove(file)) {
            self.file_ids_by_path.remove(&file.path);
            change.changed_files.push(file.id);
            change.removed.extend(file.identified_blocks);
        }
        let parsed_files: Vec<_> =
            contents.into_par_iter().map(|content| self.parse_file(content)).collect();
        for mut file in parsed_files {
            if let Some(old_file) = self.files.get_mut(&file.id) {
                if old_file.document.rope() == file.document.rope()
                    && old_file.read_error == file.read_error
                {
                    continue;
                }
                change.removed.append(&mut old_file.identified_blocks);
            }
            file.identified_blocks = self.assign_ids(file.document.blocks());
            change.added.extend_from_slice(&file.identified_blocks);
            change.changed_files.push(file.id);
            self.update_locations(&file, file.block_indices());
            self.file_ids_by_path.insert(file.path.clone(), file.id);
            self.files.insert(file.id, file);
        }
        self.update_indexes(&mut change);
        change
    }

    /// Replaces `range` of `file` with `text`. Only the blocks that this changes are reindexed.
    pub(crate) fn edit_file(&mut self, file: FileId, range: TextRange, text: &str) -> CorpusChange {
        let mut change = CorpusChange::default();
        if let Some(corpus_file) = self.files.get_mut(&file) {
            let block_change = corpus_file.document.apply_edit(range.to_range(), text);
            self.record_block_change(file, block_change, &mut change);
            self.update_indexes(&mut change);
        }
        change
    }

    /// Reparses the files whose class column differs from that of the corpus. Returns `None` if
    /// there are none.
    pub(crate) fn synchronize_class_column(&mut self) -> Option<CorpusChange> {
        let class_column = self.get_class_column()?;
        let mut block_changes: Vec<_> = (self.files.values_mut())
            .filter_map(|file| {
                let block_change = file.document.set_class_column(class_column)?;
                Some((file.path.clone(), file.id, block_change))
            })
            .collect();
        if block_changes.is_empty() {
            return None;
        }
        // Sentence IDs must not depend on the iteration order of `files`.
        block_changes.sort_by(|(left_path, ..), (right_path, ..)| left_path.cmp(right_path));
        let mut change = CorpusChange::default();
        for (_, file, block_change) in block_changes {
            self.record_block_change(file, block_change, &mut change);
        }
        self.update_indexes(&mut change);
        Some(change)
    }

    fn parse_file(&self, content: FileContent) -> CorpusFile {
        let text = content.text.as_deref().unwrap_or_default();
        CorpusFile {
            id: content.id,
            path: content.path,
            document: Document::read(self.id.format, text, &self.settings.build_read_options()),
            read_error: content.text.err(),
            identified_blocks: Vec::new(),
        }
    }

    /// Updates the IDs and locations of `file`, whose document has changed by `block_change`, and
    /// appends the replaced and the new blocks to `change`.
    fn record_block_change(
        &mut self,
        file: FileId,
        block_change: BlockChange,
        change: &mut CorpusChange,
    ) {
        let Some(mut file) = self.files.remove(&file) else { return };
        let start = block_change.start_index;
        let old_end = start + block_change.removed_count;
        let new_end = start + block_change.added_count;
        let added_blocks = self.assign_ids(&file.document.blocks()[start..new_end]);
        change.added.extend_from_slice(&added_blocks);
        change.removed.extend(file.identified_blocks.splice(start..old_end, added_blocks));
        change.changed_files.push(file.id);
        let moved_end = if old_end == new_end { new_end } else { file.identified_blocks.len() };
        self.update_locations(&file, start..moved_end);
        self.files.insert(file.id, file);
    }

    fn assign_ids(&mut self, blocks: &[Arc<Block>]) -> Vec<IdentifiedBlock> {
        let assign_id = |block: &Arc<Block>| {
            self.last_sentence_id += 1;
            (SentenceId(self.last_sentence_id), block.clone())
        };
        blocks.iter().map(assign_id).collect()
    }

    fn update_locations(&mut self, file: &CorpusFile, block_indices: Range<usize>) {
        for block_index in block_indices {
            self.locations
                .entry(file.get_sentence_id(block_index))
                .and_modify(|location| location.block_index = block_index)
                .or_insert_with(|| SentenceLocation {
                    path: file.path.clone(),
                    block_index,
                    file: file.id,
                });
        }
    }

    /// Applies the blocks of `change` to the counts and rule indexes, and sets its
    /// `changed_windows` and `is_reset`.
    fn update_indexes(&mut self, change: &mut CorpusChange) {
        for (_, block) in &change.added {
            self.root_relations.update_count(block, 1);
        }
        for (id, block) in &change.removed {
            self.root_relations.update_count(block, -1);
            self.locations.remove(id);
        }
        let added = collect_valid_sentences(&change.added);
        let removed = collect_valid_sentences(&change.removed);
        self.phrase_vote_margin += compute_vote_margin(&added) - compute_vote_margin(&removed);
        let system = select_system(self.id.format, self.phrase_vote_margin);
        change.is_reset = system != self.config.system;
        change.changed_windows = if change.is_reset {
            self.config.system = system;
            self.rule_indexes = create_rule_indexes(self.config);
            let all_blocks: Vec<_> = self.iter_blocks().cloned().collect();
            self.update_rule_indexes(&collect_valid_sentences(&all_blocks), &[])
        } else {
            self.update_rule_indexes(&added, &removed)
        };
    }

    /// Indexes the rules of `added` in place of those of `removed`, and returns each task's changed
    /// contradictory windows.
    fn update_rule_indexes(
        &mut self,
        added: &[(SentenceId, &Sentence)],
        removed: &[(SentenceId, &Sentence)],
    ) -> Vec<(Task, FxHashSet<WindowKey>)> {
        if !self.indexes_rules {
            return Vec::new();
        }
        let is_small_change = added.len() + removed.len() < MIN_PARALLEL_BLOCKS;
        let indexes_per_job = if is_small_change { self.rule_indexes.len() } else { 1 };
        self.rule_indexes
            .par_iter_mut()
            .with_min_len(indexes_per_job)
            .map(|(task, rule_index)| {
                rule_index.remove(removed);
                rule_index.add(added);
                (*task, rule_index.take_changed_contradictions())
            })
            .collect()
    }
}

/// Returns an empty index for each checked task.
fn create_rule_indexes(config: ParserConfig) -> Vec<(Task, RuleIndex)> {
    let checked_tasks = Task::ALL.into_iter().filter(|task| task.is_checked());
    checked_tasks.map(|task| (task, RuleIndex::new(config, task))).collect()
}

fn collect_valid_sentences(blocks: &[IdentifiedBlock]) -> Vec<(SentenceId, &Sentence)> {
    blocks.iter().filter_map(|(id, block)| Some((*id, block.valid_sentence()?))).collect()
}

/// Returns the number of `sentences` with phrase actions minus the number with dependency actions.
fn compute_vote_margin(sentences: &[(SentenceId, &Sentence)]) -> isize {
    let get_vote = |(_, sentence): &(SentenceId, &Sentence)| {
        let Annotation::Actions(actions) = &sentence.annotation else { return None };
        let system = actions.iter().find_map(|written| SystemKind::from_action(written.action))?;
        Some(if system == SystemKind::Phrases { 1 } else { -1 })
    };
    sentences.iter().filter_map(get_vote).sum()
}

fn select_system(format: Format, phrase_vote_margin: isize) -> SystemKind {
    if format == Format::Conllu || phrase_vote_margin < 0 {
        SystemKind::Dependencies
    } else {
        SystemKind::Phrases
    }
}
