//! Connecting each process to every other, in whatever order they start. Each dials those before it in the list.

use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::greeting::{Card, Refusal};
use super::hosts::Hosts;
use crate::budget::Budget;
use crate::error::{Error, Result};

const KEY: &str = "TORERE_KEY";
/// How long the others have to start, and how long once one of ours has been turned away.
const PATIENCE: Duration = Duration::from_mins(10);
const SECOND_CHANCE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(5);
const REDIAL: Duration = Duration::from_millis(50);
const DIAL: Duration = Duration::from_secs(5);
/// Waiting is mentioned after this long.
const QUIET: Duration = Duration::from_secs(3);
/// So many strangers are greeted at once. Beyond that, the one that has waited longest is cut off.
const STRANGERS: usize = 128;

/// A connection that has been greeted, and the process that was dialled if it was.
type Arrival = (Option<usize>, Result<(usize, TcpStream), Refusal>);

/// Gives a connection for each process but this one. Nothing listens afterwards.
pub(super) fn meet(
    hosts: &Hosts,
    rules: [u8; 32],
    budget: &Budget,
    announce: &dyn Fn(&str),
) -> Result<Vec<Option<TcpStream>>> {
    let key = std::env::var_os(KEY).unwrap_or_default().into_encoded_bytes();
    if key.is_empty() && !hosts.all.iter().all(|host| host.address.ip().is_loopback()) {
        return Err(Error::input(format!("hosts that are not all loopback addresses need a secret in {KEY}"))
            .advise("give every process the same long random value, such as that of `openssl rand -hex 32`"));
    }
    let names: Vec<&str> = hosts.all.iter().map(|host| &*host.name).collect();
    let credentials = Arc::new((Card::new(Sha256::digest(names.join("\n")).into(), rules, hosts.own), key));
    let listener = TcpListener::bind(hosts.all[hosts.own].address).and_then(|it| it.set_nonblocking(true).map(|()| it));
    let listener =
        listener.map_err(|cause| Error::input(format!("{} cannot listen there: {cause}", hosts.name(hosts.own))))?;
    let (arrive, arrivals) = mpsc::channel::<Arrival>();
    for (process, host) in hosts.all[..hosts.own].iter().enumerate() {
        let (address, credentials, arrive) = (host.address, Arc::clone(&credentials), arrive.clone());
        spawn(move || {
            loop {
                // A socket that dials a free port of its own machine may reach itself.
                let stream =
                    TcpStream::connect_timeout(&address, DIAL).ok().filter(|it| it.local_addr().ok() != Some(address));
                let greeted = stream.map_or(Err(Refusal::Stray), |stream| greet(stream, &credentials, true));
                let is_final = !matches!(greeted, Err(Refusal::Stray));
                if arrive.send((Some(process), greeted)).is_err() || is_final {
                    break;
                }
                thread::sleep(REDIAL);
            }
        })?;
    }
    let mut streams: Vec<Option<TcpStream>> = hosts.all.iter().map(|_| None).collect();
    let mut strangers = Vec::<(TcpStream, thread::JoinHandle<()>)>::new();
    let begun = Instant::now();
    let mut turned_away: Option<(Instant, Error)> = None;
    while let Some(absent) = (0..streams.len()).find(|&process| process != hosts.own && streams[process].is_none()) {
        budget.check()?;
        if let Some((_, error)) = turned_away.take_if(|(when, _)| when.elapsed() > SECOND_CHANCE) {
            return Err(error);
        }
        match begun.elapsed() {
            waited if waited > PATIENCE => {
                return Err(Error::limit(format!("{} has not come in ten minutes", hosts.name(absent))));
            }
            waited if waited > QUIET => announce(&format!("waiting for {}", hosts.name(absent))),
            _ => {}
        }
        for (stream, _) in std::iter::from_fn(|| listener.accept().ok()).take(STRANGERS / 8) {
            strangers.retain(|(_, thread)| !thread.is_finished());
            if strangers.len() >= STRANGERS {
                let _ = strangers.remove(0).0.shutdown(std::net::Shutdown::Both);
            }
            let (credentials, arrive) = (Arc::clone(&credentials), arrive.clone());
            if let Ok(handle) = stream.set_nonblocking(false).and_then(|()| stream.try_clone()) {
                strangers.push((handle, spawn(move || drop(arrive.send((None, greet(stream, &credentials, false)))))?));
            }
        }
        let Ok((dialled, greeted)) = arrivals.recv_timeout(POLL) else { continue };
        let (process, cause, is_ours) = match greeted {
            Ok((process, stream))
                if dialled.map_or((hosts.own + 1..streams.len()).contains(&process), |it| it == process) =>
            {
                streams[process] = Some(stream);
                turned_away = None;
                continue;
            }
            Ok((process, _)) => (process, "another process has that number".into(), true),
            Err(Refusal::Stray) => continue,
            Err(Refusal::WrongKey(process)) => (process, format!("it does not have the same {KEY}"), false),
            Err(Refusal::Mismatch(process, difference)) => (process, difference, true),
        };
        let error = Error::input(format!("{} is turned away: {cause}", hosts.name(dialled.unwrap_or(process))));
        if dialled.is_some() {
            return Err(error);
        }
        announce(&error.to_string());
        // Whoever lacks the key has no say in how long the others wait.
        turned_away = turned_away.or(is_ours.then(|| (Instant::now(), error)));
    }
    Ok(streams)
}

fn greet(
    mut stream: TcpStream,
    (card, key): &(Card, Vec<u8>),
    has_dialled: bool,
) -> Result<(usize, TcpStream), Refusal> {
    let greeted = card.greet(&mut stream, key, has_dialled);
    if greeted.is_err() {
        // A copy of the socket may outlive this one.
        let _ = stream.shutdown(std::net::Shutdown::Write);
    }
    Ok((greeted?, stream))
}

pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> Result<thread::JoinHandle<()>> {
    thread::Builder::new().spawn(work).map_err(|cause| Error::limit(format!("cannot start a thread: {cause}")))
}
