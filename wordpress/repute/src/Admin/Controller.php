<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\Admin\View\Form;
use Repute\Admin\View\Ui;
use Repute\Html;
use Repute\InvalidInput;
use Repute\Plugin;
use Repute\Storage\Cache;
use Repute\Storage\DatabaseError;

/** Serves a screen. Every action of every screen passes its checks of capability and nonce. */
final class Controller
{
    private ?Outcome $outcome = null;
    private ?string $question = null;

    public function __construct(private readonly Cache $cache)
    {
    }

    /** Runs before any output, so that an action can redirect or send a file. */
    public function load(Screen $screen): void
    {
        wp_enqueue_style('repute-admin', plugins_url('assets/admin.css', Plugin::file()), [], Plugin::VERSION);
        $input = Input::current();
        // "-1" is a list's form that was sent without a bulk action: to search, filter or turn the page.
        if (!in_array($input->text('action'), ['', '-1'], true)) {
            $this->act($screen, $input);
        } elseif (isset($_POST['_wp_http_referer'])) {
            self::redirect(Url::viewOf($input));
        } else {
            $this->outcome = $this->takeOutcome();
        }
    }

    public function show(Screen $screen): void
    {
        $input = Input::current();
        Html::of(
            'div.wrap.repute',
            Html::of('h1', $screen::title()),
            Html::of('hr.wp-header-end'),
            $this->outcome?->notice(),
            $this->question === null ? $screen->render($input) : self::confirmation($this->question, $input),
        )->print();
    }

    private function act(Screen $screen, Input $input): void
    {
        $actions = current_user_can(Access::capability()) ? $screen->actions() : [];
        $action = $actions[$input->text('action')] ?? self::refuse();
        check_admin_referer(Url::nonceName(Url::currentPage()));
        try {
            $outcome = $action($input);
        } catch (NeedsConfirmation $stop) {
            $this->question = $stop->getMessage();
            return;
        } catch (InvalidInput $error) {
            $outcome = Outcome::error($error->getMessage());
        } catch (DatabaseError $error) {
            $outcome = Outcome::error(__('The database refused the change.', 'repute'), [$error->getMessage()]);
        }
        if ($outcome->keepsForm && $_POST !== []) {
            $this->outcome = $outcome;
            return;
        }
        $this->cache->set(self::outcomeKey(), [$outcome->message, $outcome->kind, $outcome->details], 300);
        self::redirect($outcome->next ?? Url::back());
    }

    private function takeOutcome(): ?Outcome
    {
        /** @var array{string, string, list<string>}|null $stored */
        $stored = $this->cache->get(self::outcomeKey());
        if ($stored === null) {
            return null;
        }
        $this->cache->delete(self::outcomeKey());
        return new Outcome($stored[0], $stored[1], $stored[2]);
    }

    private static function confirmation(string $question, Input $input): Html
    {
        return Ui::card(__('This would lock you out', 'repute'), Html::of('p', $question), Form::post(
            Form::hidden([...$input->fields, '_wp_http_referer' => Url::back(), 'confirmed' => '1']),
            Ui::buttons(
                Ui::link(__('Cancel', 'repute'), Url::back(), '.button.button-primary'),
                Form::button(__('Lock me out', 'repute'), $input->text('action')),
            ),
        ));
    }

    private static function outcomeKey(): string
    {
        return 'outcome_' . get_current_user_id();
    }

    private static function refuse(): never
    {
        wp_die(esc_html__('Sorry, you are not allowed to do that.', 'repute'), '', ['response' => 403]);
        exit;
    }

    private static function redirect(string $url): never
    {
        wp_safe_redirect($url, 303);
        exit;
    }
}
