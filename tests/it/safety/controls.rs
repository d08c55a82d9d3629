//! Control characters in users' text are shown, and never obeyed.

use super::Desk;

/// Hides what follows, retitles the window, rings, backs up, deletes, and opens a sequence in eight bits.
const HOSTILE: &str = "a\x1b[8m\x1b]0;t\x07\x08\x7f\u{9b}z";
const SHOWN: &str = r"a\u001b[8m\u001b]0;t\u0007\u0008\u007f\u009bz";

fn desk() -> Desk {
    let rules = format!(
        "game \"{HOSTILE}\"\nextends \"snort\"\nparam on = graph {{ \"{HOSTILE}\" - b }}\n# {HOSTILE}\nexpect 1 == 2 # {HOSTILE}\n"
    );
    let dot = format!("graph {{ \"{HOSTILE}\" -- b }}");
    Desk::new(&[("g.game", &rules), ("g.dot", &dot), (&format!("{HOSTILE}.game"), "players (")])
}

#[test]
fn no_command_passes_one_on() {
    let desk = desk();
    for command in [
        "solve g.game",
        "solve g.game --json",
        "solve g.game --at \"$H\"",
        "solve g.game --variant \"$H\"",
        "solve \"$H.game\"",
        "solve \"$H\"",
        "solve \"--$H\"",
        "solve nim --memory \"$H\"",
        "show g.game",
        "check .",
        "check . --json",
        "eval g.game 'sites(board)'",
        "calc \"$H\"",
        "table g.game 'sites(board)' --format text",
        "table g.game 'sites(board)' --format csv",
        "table g.game 'sites(board)' --format markdown",
        "compare g.game --rule 'win when stuck'",
        "stable token --of g.dot",
        "fuse g.dot",
        "export nim -o \"$H/a.csv\"",
        "repl g.game < script",
    ] {
        for colour in ["", "CLICOLOR_FORCE=1"] {
            let script = format!("printf ':moves\\n:show\\n:%s\\n' \"$H\" > script; {colour} \"$T\" {command} 2>&1");
            let text = String::from_utf8(desk.command(&script).env("H", HOSTILE).output().unwrap().stdout).unwrap();
            assert!(!text.is_empty() && !text.contains("\x1b[8m"), "{command}: {text:?}");
            let mut pieces = text.split("\x1b[");
            let first = pieces.next().unwrap();
            let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
            let rest: Vec<_> = rest.collect();
            assert!(rest.iter().all(|piece| !colour.is_empty() && piece.starts_with('m')), "{command}: {text:?}");
            let is_harmless = |piece: &&str| !piece.contains(|c: char| c.is_control() && c != '\n');
            assert!(is_harmless(&first) && rest.iter().all(is_harmless), "{command}: {text:?}");
        }
    }
}

#[test]
fn a_title_shows_them_and_keeps_its_own_colour() {
    let text = String::from_utf8(desk().run("CLICOLOR_FORCE=1 \"$T\" solve g.game").stdout).unwrap();
    assert!(text.starts_with(&format!("\x1b[1m{SHOWN}\x1b[0m")), "{text:?}");
}

#[test]
fn json_still_holds_them() {
    let output = desk().command("\"$T\" calc --json \"$H\"").env("H", format!("\"{HOSTILE}\"")).output().unwrap();
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json["results"][0]["value"], HOSTILE);
}
