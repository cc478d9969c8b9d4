//! Which files are loaded, and how they are grouped.

use std::path::Path;

use treewright_syntax::Format;
use treewright_transition::{Task, Window};
use treewright_workspace::{LoadMode, Scope, WindowName, Workspace};

use crate::fixture::{NOUN_PHRASE, Project};

#[test]
fn formats_settings_files_and_boundaries_separate_corpora() {
    let project = Project::new(&[
        ("a.wca", ""),
        ("b.conllu", ""),
        ("notes.txt", ""),
        (".hidden/c.wca", ""),
        ("inner/d.wca", ""),
        ("not-to-release/e.wca", ""),
        ("project/treewright.toml", "[extensions]\ntxt = 'wca'"),
        ("project/f.txt", ""),
        ("repository/.git/HEAD", ""),
        ("repository/g.wca", ""),
    ]);
    assert_eq!(
        project.list_corpora(&project.load_root()),
        [
            "a.wca inner/d.wca",
            "b.conllu",
            "not-to-release/e.wca",
            "project/f.txt",
            "repository/g.wca"
        ]
    );
}

#[test]
fn a_fallback_extension_applies_only_to_a_named_file() {
    let project = Project::new(&[("a.CONLL", ""), ("b.conllx", ""), ("c.gld", "")]);
    let list_formats = |names: &[&str]| -> Vec<Format> {
        let workspace = project.load_paths(names, LoadMode::WholeCorpora);
        workspace.corpora().map(|corpus| corpus.id().format).collect()
    };
    assert_eq!(project.list_corpora(&project.load_root()), [""; 0]);
    assert_eq!(list_formats(&["a.CONLL", "b.conllx"]), [Format::Conllu]);
    assert_eq!(list_formats(&["c.gld"]), [Format::Brackets]);
    project.write_file("treewright.toml", "[extensions]\ngld = 'wca'");
    assert_eq!(list_formats(&["c.gld"]), [Format::Wca]);
}

#[test]
fn the_load_mode_decides_whether_paths_form_one_corpus() {
    let project = Project::new(&[("x/a.wca", ""), ("y/b.wca", ""), ("z/c.wca", "")]);
    let list_corpora = |mode| project.list_corpora(&project.load_paths(&["x", "y"], mode));
    assert_eq!(list_corpora(LoadMode::CorpusPerPath), ["x/a.wca", "y/b.wca"]);
    assert_eq!(list_corpora(LoadMode::WholeCorpora), ["x/a.wca y/b.wca"]);
    project.write_file("treewright.toml", "");
    assert_eq!(list_corpora(LoadMode::WholeCorpora), ["x/a.wca y/b.wca z/c.wca"]);
    assert_eq!(list_corpora(LoadMode::ExactPaths), ["x/a.wca y/b.wca"]);
}

#[test]
fn the_reduced_load_modes_skip_indexing_or_reading() {
    let project = Project::new(&[("a.wca", NOUN_PHRASE)]);
    for (mode, expected_text, expected_rule_count) in [
        (LoadMode::ExactPaths, NOUN_PHRASE, 4),
        (LoadMode::SentencesOnly, NOUN_PHRASE, 0),
        (LoadMode::PathsOnly, "", 0),
    ] {
        let workspace = project.load_paths(&["a.wca"], mode);
        let (corpus, file) =
            workspace.get_corpus_file(project.get_file_id(&workspace, "a.wca")).unwrap();
        assert_eq!(file.document.rope(), expected_text);
        assert_eq!(corpus.get_rule_counts(Task::Action).rules, expected_rule_count);
    }
}

#[test]
fn the_window_of_the_scope_overrides_the_setting() {
    let project = Project::new(&[("a.wca", ""), ("treewright.toml", "window = 'classes'")]);
    let paths = vec![project.root.clone()];
    let workspace: Workspace =
        Workspace::load(Scope { paths, window: Some(WindowName::Words), ..Scope::default() });
    assert_eq!(workspace.corpora().next().unwrap().config().window, Window::Words);
}

#[test]
fn ignored_files_are_listed_and_are_loaded_only_if_named_or_open() {
    let project = Project::new(&[
        ("treewright.toml", "exclude = ['./output']"),
        (".gitignore", "b.wca"),
        (".ignore", "c.wca"),
        ("a.wca", ""),
        ("b.wca", ""),
        ("c.wca", ""),
        ("output/d.wca", ""),
        ("output/log.txt", ""),
    ]);
    let mut workspace = project.load_root();
    assert_eq!(project.list_corpora(&workspace), ["a.wca"]);
    let expected_paths = ["b.wca", "c.wca", "output/d.wca"].map(|name| project.get_path(name));
    assert_eq!(workspace.find_ignored_files(), expected_paths.into());

    workspace.open_file(&project.get_path("b.wca"), "", None);
    assert_eq!(project.list_corpora(&workspace), ["a.wca", "b.wca"]);
    let workspace = project.load_paths(&["output"], LoadMode::WholeCorpora);
    assert_eq!(project.list_corpora(&workspace), ["output/d.wca"]);
}

#[test]
fn a_file_of_another_program_is_skipped_unless_named() {
    let project = Project::new(&[("image.psd", "8BPS\0\0\0"), ("tree.psd", "((NP (N dog)))\n")]);
    assert_eq!(project.list_corpora(&project.load_root()), ["tree.psd"]);
    let workspace = project.load_paths(&["image.psd"], LoadMode::ExactPaths);
    assert_eq!(project.list_corpora(&workspace), ["image.psd"]);
}

#[test]
fn a_file_that_is_not_utf8_has_a_read_error() {
    let project = Project::new(&[]);
    std::fs::write(project.get_path("a.wca"), b"a\n\xff").unwrap();
    let workspace: Workspace = project.load_root();
    let (_, file) = workspace.get_corpus_file(project.get_file_id(&workspace, "a.wca")).unwrap();
    assert!(file.read_error.as_ref().unwrap().contains("line 2"));
    assert_eq!(file.document.rope(), "");
}

#[test]
fn an_untitled_buffer_is_a_corpus_in_the_format_of_the_editor() {
    let mut workspace: Workspace = Workspace::default();
    let file = workspace.open_file(Path::new("Untitled-1"), "", Some(Format::Conllu));
    let (corpus, _) = workspace.get_corpus_file(file).unwrap();
    assert_eq!(corpus.id().display_name(), "Untitled-1 (conllu)");
    assert_eq!(corpus.settings_path(), None);
}

#[test]
fn a_named_grammar_file_loads_its_siblings_and_the_nearest_settings_and_waivers() {
    let project = Project::new(&[
        ("treewright-waivers.toml", "# outer"),
        ("project/treewright-waivers.toml", "# inner"),
        ("project/treewright.toml", "[severity]\ncontradiction = 'off'"),
        ("project/grammar/a.cdp", ""),
        ("project/grammar/b.cdp", ""),
        ("project/other/c.cdp", ""),
    ]);
    let workspace = project.load_paths(&["project/grammar/a.cdp"], LoadMode::WholeCorpora);
    let files = workspace.collect_files();
    assert_eq!(
        files.keys().map(|path| project.format_relative_path(path)).collect::<Vec<_>>(),
        [
            "project/grammar/a.cdp",
            "project/grammar/b.cdp",
            "project/treewright-waivers.toml",
            "project/treewright.toml"
        ]
    );
    let file = project.get_file_id(&workspace, "project/grammar/b.cdp");
    assert!(workspace.get_settings(file).severity.contains_key("contradiction"));
    assert!(workspace.waivers_files().any(|file| file.text == "# inner"));
    assert!(!workspace.is_directory_fully_scanned(&project.get_path("project")));
}

#[cfg(unix)]
#[test]
fn a_symlink_is_skipped_if_its_target_is_in_the_same_corpus() {
    let project = Project::new(&[("corpus/a.wca", ""), ("outside/b.wca", "")]);
    for (target, name) in [("corpus/a.wca", "c"), ("outside/b.wca", "d"), ("outside/b.wca", "e")] {
        let path = project.get_path(&format!("corpus/{name}.wca"));
        std::os::unix::fs::symlink(project.get_path(target), path).unwrap();
    }
    let workspace = project.load_paths(&["corpus"], LoadMode::CorpusPerPath);
    assert_eq!(project.list_corpora(&workspace), ["corpus/a.wca corpus/d.wca"]);

    let requesting_file = project.get_path("corpus/a.wca");
    let is_write_allowed =
        |name| workspace.scope().is_write_allowed(&project.get_path(name), &requesting_file);
    assert!(is_write_allowed("corpus/c.wca") && is_write_allowed("corpus/new.toml"));
    assert!(!is_write_allowed("corpus/d.wca") && !is_write_allowed("outside/new.toml"));
}
