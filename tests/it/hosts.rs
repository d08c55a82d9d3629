//! `--hosts`, with real processes on loopback.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::layers::files_under;
use crate::run::torere;

/// Its 3,945,711 positions are Tromp's count.
const FIVE_BY_FOUR: &str = "eval connect-four positions outcome --set columns=5 --set rows=4";

struct Team {
    folder: TempDir,
    addresses: Vec<String>,
}

/// It is killed if the test fails first.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

impl Process {
    /// Its exit code, its output, and its complaints with their line breaks undone.
    fn end(mut self) -> (i32, String, String) {
        let read = |pipe: &mut dyn std::io::Read| std::io::read_to_string(pipe).unwrap();
        let (output, complaints) = (read(self.0.stdout.as_mut().unwrap()), read(self.0.stderr.as_mut().unwrap()));
        let complaints = complaints.replace('│', "").split_whitespace().collect::<Vec<_>>().join(" ");
        (self.0.wait().unwrap().code().unwrap(), output, complaints)
    }

    #[track_caller]
    fn fails(self, code: i32, complaint: &str) {
        let ended = self.end();
        assert!(ended.0 == code && ended.2.contains(complaint), "{ended:?}");
    }

    #[track_caller]
    fn output(self) -> String {
        let (code, output, complaints) = self.end();
        assert_eq!(code, 0, "{complaints}");
        output
    }
}

impl Team {
    fn new(count: usize) -> Self {
        let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
        let addresses: Vec<_> = listeners.iter().map(|listener| listener.local_addr().unwrap().to_string()).collect();
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("hosts"), format!("# The team\r\n\r\n{}\r\n", addresses.join(" \r\n"))).unwrap();
        Self { folder, addresses }
    }

    fn command(&self, process: usize, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_torere"));
        command.args(line.split(' ')).args([
            "--process",
            &process.to_string(),
            "--tables",
            &format!("share-{process}"),
        ]);
        command.args(if line.contains("--hosts") { &[][..] } else { &["--hosts", "hosts"] });
        command.current_dir(&self.folder).env("TORERE_KEY", "ours").stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn start(&self, process: usize, line: &str) -> Process {
        Process(self.command(process, line).spawn().unwrap())
    }

    /// The last is started first. Only process 0 prints anything.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let mut processes: Vec<_> = (0..self.addresses.len()).rev().map(|process| self.start(process, line)).collect();
        let output = processes.pop().unwrap().output();
        assert!(processes.into_iter().all(|other| other.output().is_empty()));
        output
    }

    fn steps(&self, process: usize) -> Vec<PathBuf> {
        let is_step = |path: &PathBuf| path.extension().is_some_and(|extension| extension != "partial");
        files_under(self.folder.path().join(format!("share-{process}")).to_str().unwrap())
            .into_iter()
            .filter(is_step)
            .collect()
    }

    fn await_steps(&self, process: usize, count: usize) {
        let begun = Instant::now();
        while self.steps(process).len() < count {
            assert!(begun.elapsed() < Duration::from_mins(1));
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Copies the folders into one, and gives its path.
    fn merged(&self) -> String {
        let script = "mkdir -p merged && for share in share-*; do cp -R $share/. merged; done";
        assert!(Command::new("sh").args(["-c", script]).current_dir(&self.folder).status().unwrap().success());
        self.folder.path().join("merged").display().to_string()
    }
}

#[test]
fn processes_give_the_answers_of_one_and_their_folders_are_tables() {
    for (count, game) in [(2, "connect-four"), (3, "teeko --set rows=2"), (2, "kalah"), (4, "sliding-puzzle")] {
        let team = Team::new(count);
        let line = format!("solve {game} --json");
        let expected = torere(line.split(' ')).stdout();
        assert_eq!(team.run(&line), expected, "{game}");
        let merged = team.merged();
        let alone = |line: &str| torere(line.split(' ').chain(["--tables", &merged])).exits(0);
        let again = alone(&line);
        assert_eq!((again.stdout, again.stderr), (expected.clone(), String::new()), "{game}");
        let verified: serde_json::Value =
            serde_json::from_str(&alone(&format!("verify {game} --json")).stdout).unwrap();
        let positions = serde_json::from_str::<serde_json::Value>(&expected).unwrap()["positions"].as_u64().unwrap();
        assert_eq!(verified["results"], positions * if game == "kalah" { 2 } else { 1 }, "{game}");
    }
}

#[test]
fn the_death_of_a_process_is_told_and_the_run_goes_on() {
    let team = Team::new(3);
    let [first, second, third] = [0, 1, 2].map(|process| team.start(process, FIVE_BY_FOUR));
    team.await_steps(1, 13);
    drop(second);
    for other in [first, third] {
        other.fails(3, &format!("process 1 at {} has gone", team.addresses[1]));
    }
    let written = |path: &PathBuf| path.metadata().unwrap().modified().unwrap();
    let early: Vec<_> = team.steps(0)[..12].iter().map(written).collect();
    assert_eq!(team.run(FIVE_BY_FOUR), "3945711\ndrawn\n");
    let keys = team.steps(0).into_iter().filter(|path| path.extension().unwrap() == "keys");
    assert!(keys.take(12).map(|path| written(&path)).eq(early), "a finished step was done again");
    let share = team.folder.path().join("share-0").display().to_string();
    let alone = torere(FIVE_BY_FOUR.split(' ').chain(["--tables", &share])).exits(2);
    assert!(alone.stderr.contains("copy all their folders"), "{}", alone.stderr);
    fs::remove_dir_all(team.folder.path().join("share-2")).unwrap();
    assert_eq!(team.run("eval connect-four positions --set columns=5 --set rows=4"), "3945711\n");
}

/// Silence takes a while to be sure of, and the other refusals are tried meanwhile.
#[test]
fn the_frozen_and_the_strange_are_named() {
    // This one has nothing to exchange for longer than that, and is not taken for frozen.
    let idle = Team::new(2);
    let mut reader = Process(idle.command(0, "eval nim outcome --each -").stdin(Stdio::piped()).spawn().unwrap());
    let waiter = idle.start(1, "eval nim outcome --each -");
    let team = Team::new(2);
    let [first, frozen] = [0, 1].map(|process| team.start(process, FIVE_BY_FOUR));
    team.await_steps(1, 2);
    assert!(Command::new("sh").args(["-c", &format!("kill -s STOP {}", frozen.0.id())]).status().unwrap().success());
    let begun = Instant::now();
    strangers_are_turned_away();
    bad_settings_are_refused();
    first.fails(3, &format!("process 1 at {} has been silent", team.addresses[1]));
    assert!(begun.elapsed() < Duration::from_mins(1));
    std::thread::sleep(Duration::from_secs(2));
    reader.0.stdin.take().unwrap().write_all(b"123\n").unwrap();
    assert_eq!([reader.output(), waiter.output()], ["lost\n", ""]);
}

#[test]
fn a_process_that_stops_says_why() {
    let team = Team::new(2);
    let [first, second] = [0, 1].map(|process| team.start(process, "eval nim 1//0"));
    first.fails(2, "zero");
    second.fails(3, &format!("process 0 at {} has stopped", team.addresses[0]));
}

fn strangers_are_turned_away() {
    let team = Team::new(2);
    let line = "eval tic-tac-toe positions";
    let first = team.start(0, line);
    let connect = || loop {
        match TcpStream::connect(&team.addresses[0]) {
            Ok(stream) => break stream,
            Err(_) => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    let _silent = connect();
    // It may be cut off before it has had its say.
    let _ = connect().write_all(&[b"GET / HTTP/1.1\r\n".repeat(3), vec![0xFF; 5000]].concat());
    let hosts = format!("{}\n{}\n127.0.0.1:1\n", team.addresses[0], team.addresses[1]);
    fs::write(team.folder.path().join("longer"), hosts).unwrap();
    team.start(1, "eval three-mens-morris positions").fails(2, "other rules");
    team.start(1, &format!("{line} --hosts longer")).fails(2, "another list of hosts");
    Process(team.command(1, line).env("TORERE_KEY", "theirs").spawn().unwrap()).fails(2, "the same TORERE_KEY");
    assert_eq!(team.start(1, line).output(), "");
    let (code, output, notes) = first.end();
    assert_eq!((code, &*output), (0, "5478\n"));
    for cause in ["it has other rules", "it has another list of hosts", "it does not have the same TORERE_KEY"] {
        assert!(notes.contains(&format!("process 1 at {} is turned away: {cause}", team.addresses[1])), "{notes}");
    }
}

fn bad_settings_are_refused() {
    let team = Team::new(1);
    let line = "eval tic-tac-toe positions";
    assert_eq!(Process(team.command(0, line).env_remove("TORERE_KEY").spawn().unwrap()).output(), "5478\n");
    // The second address is one that is set aside for documentation, and process 0 dials nobody.
    for (hosts, process, complaint) in [
        ("127.0.0.1:7000\n192.0.2.1:7000", 0, "need a secret in TORERE_KEY"),
        ("127.0.0.1:7000", 1, "there is no process 1"),
        ("127.0.0.1:7000\n127.0.0.1:7000", 0, "also the address of process 0"),
        ("0.0.0.0:7000", 0, "not the address of one machine"),
        ("127.0.0.1 7000", 0, "not an address with a port"),
        ("# none\n", 0, "lists no hosts"),
    ] {
        fs::write(team.folder.path().join("hosts"), hosts).unwrap();
        Process(team.command(process, line).env_remove("TORERE_KEY").spawn().unwrap()).fails(2, complaint);
    }
    let no_tables =
        torere(line.split(' ').chain(["--hosts", "hosts", "--process", "0"])).file("hosts", "127.0.0.1:7000");
    assert!(no_tables.exits(2).stderr.contains("needs --tables"));
}
