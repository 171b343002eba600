use super::*;

#[test]
fn an_outage_pauses_the_room_and_costs_nobody_a_turn_a_place_or_a_call() {
    // The person's cap ends the retries of a server's error before the client would.
    for code in ["client.out-of-reach", "client.wrong-key", "client.server-error"] {
        let mut room = Room::new(100, LONGEST_TURN);
        let [a, b] = room.join_all();
        room.fail_with(code);
        room.run(a, "a please");
        room.run(b, "b please");
        assert_eq!(room.host.pause(), Some(Pause::Model(Message::new(code))));
        assert_eq!([a, b].map(|it| room.phase(it)), [0, 1].map(|ahead| Phase::Waiting { ahead }));
        assert!(room.status(a).paused && room.table.is_empty());

        let in_vain = room.requests().len();
        room.mend();
        room.command(Command::GoOn);
        assert_eq!(room.requests()[in_vain..], ["a please", "b please"]);
        assert_eq!(
            [a, b].map(|it| (room.person(it).solved, room.person(it).spend.calls)),
            [(true, 1); 2]
        );
        assert_eq!(room.host.spend().calls as usize, in_vain + 2);
        assert!(!format!("{:?}", room.phones[a].told).contains(code));
    }
}

#[test]
fn the_room_goes_on_by_itself_when_the_model_is_back() {
    let mut room = Room::new(100, 10);
    let [a, b] = room.join_all();
    room.fail_with("client.out-of-reach");
    room.run(a, MAGIC);
    room.run(b, MAGIC);
    room.wait(5);
    assert_eq!(room.requests().len(), 1);
    room.wait(5);
    assert_eq!(room.requests().len(), 2);
    room.mend();
    room.wait(20);
    assert_eq!((room.host.pause(), room.table.len()), (None, 2));
}

#[test]
fn a_long_outage_is_probed_only_a_few_times() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    room.fail_with("client.server-error");
    room.run(ada, MAGIC);
    (0..50).for_each(|_| room.wait(100));
    assert_eq!(room.requests().len(), 6 * engine::TRIES);
    room.mend();
    room.command(Command::GoOn);
    assert!(room.person(ada).solved);
}

#[test]
fn an_entry_that_always_breaks_the_server_does_not_hold_up_the_room() {
    for is_attended in [false, true] {
        let mut room = Room::new(100, 10);
        let [odd, sound] = room.join_all();
        *room.server.answer.borrow_mut() = Box::new(|text| match text {
            "odd" => Err(Message::new("client.server-error")),
            _ => Ok("Yes".into()),
        });
        room.run(odd, "odd");
        room.run(sound, MAGIC);
        for _ in 0..2 {
            if is_attended { room.command(Command::GoOn) } else { room.wait(10) }
        }
        assert_eq!((&*room.remark(odd), &*room.remark(sound)), ("hosting.broke-off", "judged.met"));
        assert_eq!(room.host.pause(), None);
    }
}

#[test]
fn a_request_that_is_too_large_ends_only_its_own_turn() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    room.fail_with("client.too-large");
    room.run(ada, MAGIC);
    assert_eq!((&*room.remark(ada), room.host.pause()), ("judged.undecided", None));
}

#[test]
fn a_crashed_engine_loses_no_turn() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    room.slow(true);
    room.run(ada, MAGIC);
    let (job, _) = room.engines.pop_first().unwrap();
    room.input(Input::Job(job, Report::Lost(Message::new("worker.engine-crashed"))));
    room.slow(false);
    room.wait(10);
    assert!(room.person(ada).solved);
}

#[test]
fn while_storage_is_full_nothing_is_spent_and_nothing_is_promised() {
    let mut room = Room::new(100, 10);
    let [a, b] = room.join_all();
    room.slow(true);
    room.run(a, "a");
    room.is_storage_full = true;
    room.slow(false);
    room.run(b, "b please");
    room.wait(5);
    assert_eq!(room.host.pause(), Some(Pause::Storage(Message::new("storage.full"))));
    assert_eq!((room.requests().len(), room.status(b).answered), (1, 0));
    assert!(room.status(a).paused && room.status(b).paused);

    room.is_storage_full = false;
    room.wait(1);
    assert_eq!(room.requests(), ["a", "a", "a", "b please"]);
    assert!(!room.status(b).paused);
}
