//! `treewright download`, in the cases that need no server.

use crate::project::TestProject;

#[test]
fn download_without_a_name_requires_the_setting() {
    let project = TestProject::new(&[("treewright.toml", "window = 'words'")]);
    let stderr = project.run_expecting_failure(&["download"]);
    assert!(stderr.contains("treewright.toml has no valid `pretrained` setting"), "{stderr}");
}

#[test]
fn download_resolves_the_setting_relative_to_the_settings_file() {
    let project = TestProject::new(&[
        ("treewright.toml", "pretrained = './model'"),
        ("model/config.json", "{}"),
        ("corpus/a.mrg", ""),
    ]);
    let mut command = project.build_command(&["download"]);
    let output = command.current_dir(project.get_path("corpus")).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    let expected_message = if cfg!(feature = "pretrained") {
        "tokenizer.json is missing"
    } else {
        "build with `--features pretrained`"
    };
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr.contains(expected_message), "{stderr}");
}
