use super::*;

#[test]
fn turns_go_in_the_order_of_asking_and_everyone_sees_their_place() {
    let mut room = Room::new(100, 10);
    let [a, b, c] = room.join_all();
    room.slow(true);
    for (phone, text) in [(c, "c please"), (a, "a please"), (b, "b please")] {
        room.run(phone, text);
    }
    let [first, second] = [0, 1].map(|ahead| Phase::Waiting { ahead });
    assert_eq!([c, a, b].map(|it| room.phase(it)), [Phase::Running, first.clone(), second]);
    assert_eq!(room.host.line(), Line { waiting: 2, running: 1 });
    room.run(c, "c again");
    assert_eq!(room.refusal(c), "hosting.busy");

    room.command(Command::Remove(a as u32 + 1));
    assert_eq!(room.phase(b), first);
    room.slow(false);
    assert_eq!(room.requests(), ["c please", "b please"]);
}

#[test]
fn no_more_run_at_once_than_are_allowed() {
    let caps = Caps { at_once: Some(3), ..Caps::default() };
    let mut room = Room::of(exercise("First"), caps);
    room.slow(true);
    room.join_all::<8>().into_iter().for_each(|phone| room.run(phone, MAGIC));
    assert_eq!(room.requests().len(), 3);
    room.command(Command::Cap(Caps { at_once: Some(5), ..caps }));
    assert_eq!(room.requests().len(), 5);
}

#[test]
fn a_pause_lets_a_request_end_and_keeps_its_turn_at_the_head() {
    let mut room = Room::new(100, 10);
    let [a, b] = room.join_all();
    room.slow(true);
    room.run(a, "a");
    room.command(Command::Pause);
    room.run(b, "b please");
    room.slow(false);
    assert_eq!(room.requests().len(), 1);
    assert_eq!([a, b].map(|it| room.phase(it)), [0, 1].map(|ahead| Phase::Waiting { ahead }));
    assert!(room.status(b).paused);

    room.command(Command::GoOn);
    assert_eq!(room.requests(), ["a", "a", "a", "b please"]);
    assert_eq!(room.person(a).spend, Spend { calls: 3, tokens: 3 * u64::from(engine::TOKENS) });
    assert!(!room.status(b).paused);
}

#[test]
fn a_phone_that_missed_everything_is_sent_it_again() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    room.slow(true);
    room.run(ada, "no");
    let seen = room.phones[ada].events.clone();
    (room.phones[ada].events, room.phones[ada].told) = Default::default();
    room.ask(ada, Ask::Sync(Have::default()));
    assert_eq!(room.phones[ada].events, seen);
    let told = &room.phones[ada].told;
    assert!(matches!(told[1], Tell::Activity { .. }));
    assert!(matches!(told.last(), Some(Tell::Piece(piece)) if piece.text.1 == "Let me"));
}

#[test]
fn another_activity_drops_the_turns_of_the_last() {
    let mut room = Room::new(100, 10);
    let [a, b] = room.join_all();
    room.slow(true);
    room.run(a, "a");
    let late = room.turn(b, "b");
    room.command(Command::Switch(exercise("Second")));
    room.slow(false);
    room.ask(b, late);
    assert_eq!((room.status(a).round, &room.status(a).run), (2, &None));
    assert!(matches!(room.phones[a].told.last(), Some(Tell::Activity { round: 2, .. })));
    assert_eq!(room.refusal(b), "hosting.other-activity");
    room.reload();
    room.settle();
    assert_eq!((room.requests().len(), room.host.activity()), (1, &exercise("Second")));
}

#[test]
fn messages_and_writes_grow_no_faster_than_the_room() {
    let work = |people: usize| {
        let mut room = Room::new(1000, 10);
        room.command(Command::Pause);
        for at in 0..people {
            room.join(&format!("Guest {at}"));
            room.run(at, MAGIC);
        }
        room.command(Command::GoOn);
        assert_eq!(room.table.len(), people);
        [room.phones.iter().map(|phone| phone.told.len()).sum::<usize>(), room.bytes_written]
    };
    for (small, large) in work(50).into_iter().zip(work(200)) {
        assert!(large * 10 < small * 44, "{small} became {large}");
    }
}
