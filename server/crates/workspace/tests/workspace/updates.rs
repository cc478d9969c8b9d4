//! Changes on disk and in the editor, through the virtual file system.

use std::fs;
use std::sync::Arc;

use treewright_base::TextRange;
use treewright_workspace::{LoadMode, Workspace};

use crate::fixture::{NOUN_PHRASE, Project};

#[test]
fn only_a_change_to_the_set_of_files_causes_a_rescan() {
    let project = Project::new(&[("a.wca", "old")]);
    let path = project.get_path("a.wca");
    let mut workspace: Workspace = project.load_root();
    assert!(!workspace.record_disk_change(&project.get_path("unrelated.js")));

    project.write_file("a.wca", "new");
    assert!(workspace.record_disk_change(&path));
    assert!(!workspace.apply_pending_changes());
    let file = workspace.open_file(&path, "unsaved", None);
    workspace.close_file(file);
    assert!(!workspace.apply_pending_changes());
    assert_eq!(workspace.get_text(file).unwrap(), "new");

    let unsaved_file = workspace.open_file(&project.get_path("b.wca"), "never saved", None);
    assert_eq!(project.list_corpora(&workspace), ["a.wca b.wca"]);
    workspace.close_file(unsaved_file);
    assert!(workspace.apply_pending_changes());
    assert_eq!(project.list_corpora(&workspace), ["a.wca"]);

    fs::remove_file(&path).unwrap();
    assert!(workspace.record_disk_change(&path));
    assert!(workspace.apply_pending_changes());
    assert_eq!(workspace.corpora().count(), 0);
}

#[test]
fn file_ids_are_stable_and_corpus_order_is_path_order() {
    let project = Project::new(&[("b.wca", ""), ("c.wca", "")]);
    let mut workspace: Workspace = project.load_root();
    let file = project.get_file_id(&workspace, "b.wca");
    workspace.take_stale_files();

    fs::remove_file(project.get_path("b.wca")).unwrap();
    workspace.rescan();
    assert_eq!(workspace.take_stale_files(), [file].into());
    assert_eq!(workspace.get_text(file), None);
    assert_eq!(**workspace.vfs().get_path(file), project.get_path("b.wca"));

    project.write_file("a.wca", "");
    project.write_file("b.wca", "");
    workspace.rescan();
    assert_eq!(project.get_file_id(&workspace, "b.wca"), file);
    assert_eq!(project.list_corpora(&workspace), ["a.wca b.wca c.wca"]);
}

#[test]
fn the_editor_text_overrides_the_disk_until_the_file_is_closed() {
    let project = Project::new(&[("a.wca", "\u{feff}dög\r\n")]);
    let path = project.get_path("a.wca");
    let mut workspace: Workspace = project.load_root();
    let file = workspace.open_file(&path, "dög\n", None);
    assert!(!workspace.vfs().has_unsaved_changes(&path));

    // The range starts inside a character and ends past the text.
    workspace.edit_file(file, TextRange::new(2, 99), "ay");
    assert!(workspace.vfs().has_unsaved_changes(&path));
    project.write_file("a.wca", "saved");
    assert!(!workspace.record_disk_change(&path));
    workspace.rescan();
    assert_eq!(workspace.get_text(file).unwrap(), "day");
    assert_eq!(workspace.vfs().read_current_text(&path).unwrap(), "day");

    workspace.close_file(file);
    workspace.apply_pending_changes();
    workspace.edit_file(file, TextRange::new(0, 0), "ignored");
    assert!(!workspace.vfs().is_open(file));
    assert_eq!(workspace.get_text(file).unwrap(), "saved");
}

#[test]
fn an_outdated_file_is_found_even_if_its_metadata_is_unchanged() {
    let project = Project::new(&[("a.wca", "old"), ("b.wca", "old"), ("c.wca", "old")]);
    let path = project.get_path("a.wca");
    let mut workspace: Workspace = project.load_root();
    workspace.open_file(&project.get_path("b.wca"), "unsaved", None);
    let modified_time = path.metadata().unwrap().modified().unwrap();
    project.write_file("a.wca", "new");
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified_time).unwrap();

    let file = project.get_file_id(&workspace, "a.wca");
    assert_eq!(workspace.find_outdated_files(workspace.collect_files().into_values()), [file]);
    workspace.record_disk_change(&path);
    workspace.apply_pending_changes();
    assert_eq!(workspace.get_text(file).unwrap(), "new");
}

#[test]
fn settings_apply_when_saved_and_a_severity_change_keeps_the_blocks() {
    let project = Project::new(&[("a.wca", NOUN_PHRASE), ("g.cdp", ""), ("treewright.toml", "")]);
    let path = project.get_path("treewright.toml");
    let mut workspace: Workspace = project.load_root();
    let get_first_block =
        |workspace: &Workspace| workspace.corpora().next().unwrap().collect_blocks().remove(0);
    let original_block = get_first_block(&workspace);
    let corpus_file = project.get_file_id(&workspace, "a.wca");
    let text = "[severity]\nunfinished = 'off'";
    let settings_file = workspace.open_file(&path, text, None);
    assert_eq!(workspace.get_text(settings_file).unwrap(), "");
    assert!(workspace.get_settings(corpus_file).severity.is_empty());
    workspace.take_stale_files();

    project.write_file("treewright.toml", text);
    assert!(workspace.record_disk_change(&path));
    workspace.apply_pending_changes();
    assert!(workspace.get_settings(corpus_file).severity.contains_key("unfinished"));
    assert_eq!(workspace.take_stale_files(), workspace.collect_files().into_values().collect());
    assert!(Arc::ptr_eq(&original_block, &get_first_block(&workspace)));

    project.write_file("treewright.toml", "window = 'words'");
    workspace.rescan();
    assert!(!Arc::ptr_eq(&original_block, &get_first_block(&workspace)));
}

#[test]
fn only_a_changed_waivers_file_makes_the_other_files_stale() {
    let project = Project::new(&[("a.wca", ""), ("g.cdp", ""), ("treewright-waivers.toml", "")]);
    let mut workspace: Workspace = project.load_root();
    let waivers_file = project.get_file_id(&workspace, "treewright-waivers.toml");
    workspace.take_stale_files();
    workspace.rescan();
    assert_eq!(workspace.take_stale_files(), [waivers_file].into());

    project.write_file("treewright-waivers.toml", "# changed");
    workspace.rescan();
    assert_eq!(workspace.get_text(waivers_file).unwrap(), "# changed");
    assert_eq!(workspace.take_stale_files(), workspace.collect_files().into_values().collect());
}

#[test]
fn an_edit_to_a_grammar_file_reparses_its_directory() {
    let project = Project::new(&[("a.cdp", ""), ("b.cdp", "")]);
    let mut workspace = project.load_paths(&[], LoadMode::CorpusPerPath);
    let file = workspace.open_file(&project.get_path("a.cdp"), "", None);
    workspace.take_stale_files();

    workspace.edit_file(file, TextRange::new(0, 0), "nonsense");
    let (directory, grammar_file) = workspace.get_grammar_file(file).unwrap();
    assert_eq!(grammar_file.text, "nonsense");
    assert!(directory.grammar.findings().iter().any(|finding| finding.file == file));
    let sibling = project.get_file_id(&workspace, "b.cdp");
    assert_eq!(workspace.take_stale_files(), [file, sibling].into());

    workspace.close_file(file);
    workspace.apply_pending_changes();
    assert_eq!(workspace.grammars().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_change_to_the_target_of_a_symlink_reloads_the_symlink() {
    let project = Project::new(&[("corpus/a.wca", ""), ("objects/data", "old")]);
    let target = project.get_path("objects/data");
    std::os::unix::fs::symlink(&target, project.get_path("corpus/b.wca")).unwrap();
    let mut workspace = project.load_paths(&["corpus"], LoadMode::CorpusPerPath);
    assert!(workspace.watched_directories().contains(&project.get_path("objects")));
    assert!(workspace.symlink_targets().eq([&target]));

    project.write_file("objects/data", "new");
    assert!(workspace.record_disk_change(&target));
    workspace.apply_pending_changes();
    let file = project.get_file_id(&workspace, "corpus/b.wca");
    assert_eq!(workspace.get_text(file).unwrap(), "new");
}
