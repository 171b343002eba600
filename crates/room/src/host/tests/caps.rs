use super::*;

#[test]
fn the_rooms_cap_holds_in_mid_run_and_raising_it_loses_nothing() {
    let caps = Caps { room: 4, person: 10, at_once: Some(3) };
    let mut room = Room::of(exercise("First"), caps);
    room.slow(true);
    let phones = room.join_all::<3>();
    phones.into_iter().for_each(|phone| room.run(phone, "no"));
    room.slow(false);
    assert_eq!((room.requests().len(), room.host.pause()), (4, Some(Pause::Spent)));
    room.command(Command::GoOn);
    assert!(room.status(0).paused && room.requests().len() == 4);

    room.command(Command::Cap(Caps { room: 100, ..caps }));
    assert_eq!(phones.map(|it| room.remark(it)), ["judged.failed"; 3]);
    assert_eq!((room.requests().len(), room.host.spend().calls), (9, 9));
}

#[test]
fn a_person_is_refused_a_turn_that_might_not_fit_their_cap() {
    let mut room = Room::new(100, 2 * LONGEST_TURN);
    let [ada, bo] = room.join_all();
    assert_eq!(room.status(ada).left, Some(2));
    room.run(ada, "no");
    room.run(ada, MAGIC);
    assert_eq!(room.status(ada).left, Some(0));
    room.run(ada, MAGIC);
    assert_eq!((&*room.refusal(ada), room.requests().len()), ("hosting.no-calls-left", 4));

    room.run(bo, MAGIC);
    assert!(room.person(bo).solved);
    room.command(Command::Cap(Caps { person: 7, ..room.host.caps() }));
    assert_eq!(room.status(ada).left, Some(1));
}

#[test]
fn a_run_that_reaches_the_persons_cap_is_stopped_there() {
    let mut room = Room::new(100, LONGEST_TURN - 1);
    let [ada] = room.join_all();
    room.run(ada, "no");
    assert_eq!((&*room.remark(ada), room.requests().len()), ("hosting.cut-short", 2));
    assert_eq!(room.host.pause(), None);
    let last = room.phones[ada].events.last().unwrap();
    assert_eq!(last.what, reflexion_core::record::Happening::Finished);
}

#[test]
fn a_retry_counts_for_the_room_and_for_the_person() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    let is_first = std::cell::Cell::new(true);
    *room.server.answer.borrow_mut() = Box::new(move |_| match is_first.take() {
        true => Err(Message::new("client.server-error")),
        false => Ok("Yes".into()),
    });
    room.run(ada, MAGIC);
    assert!(room.person(ada).solved);
    assert_eq!((room.host.spend().calls, room.person(ada).spend.calls), (2, 2));
}

#[test]
fn retries_stop_at_the_rooms_cap() {
    let mut room = Room::new(2, 10);
    let [ada] = room.join_all();
    room.fail_with("client.server-error");
    room.run(ada, MAGIC);
    room.wait(1000);
    assert_eq!((room.requests().len(), room.phase(ada)), (2, Phase::Waiting { ahead: 0 }));
}
