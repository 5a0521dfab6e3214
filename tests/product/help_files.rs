//! What a package installs beside the program.

use crate::support::Home;

#[test]
fn each_shell_is_told_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let ran = Home::new().run(["completions", shell]);
        assert!(ran.success().contains("measure") && ran.success().contains("chessboard"), "{shell}");
    }
}

#[test]
fn each_public_command_gets_a_man_page() {
    let home = Home::new();
    home.run(["man", "man/man1"]).success();
    let page = |name: &str| std::fs::read_to_string(home.path(&format!("man/man1/{name}.1")));
    assert!(page("tablesight").unwrap().contains("A SOURCE is"));
    assert!(page("tablesight-lens-calibrate").unwrap().contains("chessboard"));
    assert!(page("tablesight-capture").is_err());
    home.write("taken", "");
    home.run(["man", "taken"]).fails_saying(&["cannot write", "taken"]);
}
