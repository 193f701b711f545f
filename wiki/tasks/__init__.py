"""The task queue: work that is done after a request, by a process that `serve` starts.

A task is a module's function, whose arguments JSON can hold:

    from django_tasks import task

    @task(priority=10)  # A higher priority goes first. The default is 0, and long jobs are below.
    def send_notice(user_id: int) -> None:
        ...

The queue is a table in the site's database, so a task is enqueued in the caller's transaction. It
runs once that has committed, and never if it is rolled back:

    with write_lock():
        user.save()
        send_notice.enqueue(user.pk)

Tasks run one at a time, in no transaction, and each should take seconds at most. A task that raises
is tried again, for about nine hours. To give up, return. With `takes_context=True`, the first
argument is a `context`, whose `attempt` counts from 1. A task whose runner is killed is run again,
so it should look at what is still to be done. Its rows may have gone since it was enqueued.

Nothing runs by itself in a test:

    run_due_tasks()  # From wiki.tasks.queue. It also runs what those tasks enqueue.
    DBTaskResult.objects.update(run_after=timezone.now())  # Makes a retry due.
"""
