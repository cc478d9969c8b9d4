//! Locations in the `github` and `full` report formats.

use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

#[test]
fn github_locations_are_relative_to_the_repository() {
    for (git_files, directory) in [
        (&[][..], "checkout/data"),
        (&[".git/HEAD", "checkout/data/.git"], "checkout/data"),
        (&["checkout/.git/HEAD"], "data"),
    ] {
        let project = TestProject::new(&[
            ("checkout/data/a.wca", &format!("{DOG_SENTENCE}\n{DOG_SENTENCE}")),
            ("checkout/data/b.wca", MISLABELED_SENTENCE),
        ]);
        for name in git_files {
            project.write_file(name, "");
        }
        let mut command = project.build_command(&["check", "--format", "github"]);
        command
            .current_dir(project.get_path("checkout/data"))
            .env("GITHUB_WORKSPACE", project.root());
        let stdout = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let expected = format!(
            "::error file={directory}/b.wca,line=2,col=13,title=contradiction::{directory}/b.wca:2:13: "
        );
        assert!(stdout.contains(&expected), "{stdout}");
        assert!(stdout.contains(&format!(" See {directory}/a.wca:2:13.")), "{stdout}");
    }
}

#[test]
fn an_excerpt_of_a_long_line_has_the_true_column() {
    let trees = "(S (N é) (V b)) ".repeat(100);
    let project = TestProject::new(&[("a.mrg", &format!("{trees}(@X (N c) (V d)) {trees}\n"))]);
    let stdout = project.run_command(&["check"]).stdout;
    assert!(stdout.contains("--> a.mrg:1:1602\n"), "{stdout}");
    let find_column = |pattern| {
        let mut lines = stdout.lines().filter(|line| line.contains(" | "));
        lines.find_map(|line| Some(line.split_once(pattern)?.0.chars().count())).unwrap()
    };
    assert_eq!(find_column("@X"), find_column("^^"), "{stdout}");
}
