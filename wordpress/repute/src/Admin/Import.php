<?php

declare(strict_types=1);

namespace Repute\Admin;

use Closure;
use Repute\Admin\View\Form;
use Repute\Admin\View\Ui;
use Repute\Csv\AddressFile;
use Repute\Html;
use Repute\InvalidInput;
use Repute\Net\Range;
use Repute\Storage\Text;

/** Adds the good rows of an uploaded file to a list, and names each bad one. */
final class Import
{
    public static function form(Input $input, string $noteColumn): Html
    {
        $file = Html::of('input')->with(['type' => 'file', 'name' => 'file', 'required' => true]);
        $export = Url::action('export', array_filter(['s' => $input->text('s'), 'kind' => $input->text('kind')]));
        $form = Form::post(Form::row(
            Form::field(__('CSV file or plain list', 'repute'), $file),
            Form::button(__('Import', 'repute'), 'import'),
            Ui::link(__('Export', 'repute'), $export, '.button'),
        ));
        /* translators: %s: name of a column */
        $columns = __('One address or range a line, or the columns address, %s and expires_at (UTC).', 'repute');
        return Ui::drawer(
            __('Import and export', 'repute'),
            $input->text('action') === 'import',
            $form->with(['enctype' => 'multipart/form-data']),
            Ui::hint(sprintf($columns, $noteColumn)),
        );
    }

    /**
     * @param Closure(Range, string, ?int): string $add
     * @throws InvalidInput
     */
    public static function run(Closure $add): Outcome
    {
        $file = new AddressFile(self::upload());
        $problems = [];
        foreach ($file->lines() as $line) {
            try {
                [$address, $note, $until] = $file->row($line);
                $add(ListEditor::range($address), $note, $until);
            } catch (InvalidInput | NeedsConfirmation $error) {
                /* translators: 1: number of a line, 2: what is wrong with it */
                $problems[] = sprintf(__('Line %1$d: %2$s', 'repute'), $line, $error->getMessage());
            }
        }
        $message = sprintf(
            /* translators: 1: number of good rows, 2: number of bad rows */
            __('Rows imported: %1$s. Rows left out: %2$s.', 'repute'),
            number_format_i18n(count($file->lines()) - count($problems)),
            number_format_i18n(count($problems)),
        );
        foreach ($file->unknownColumns as $column) {
            /* translators: %s: name of a column */
            $problems[] = sprintf(__('The column "%s" was ignored.', 'repute'), Text::clean($column, 60));
        }
        return new Outcome($message, $problems === [] ? 'success' : 'warning', $problems, keepsForm: $problems !== []);
    }

    private static function upload(): string
    {
        $upload = $_FILES['file'] ?? [];
        $path = $upload['tmp_name'] ?? null;
        if (in_array($upload['error'] ?? null, [UPLOAD_ERR_INI_SIZE, UPLOAD_ERR_FORM_SIZE], true)) {
            throw AddressFile::tooLarge();
        }
        return is_string($path) && is_uploaded_file($path)
            ? (string) file_get_contents($path, length: AddressFile::MAX_BYTES + 1)
            : throw new InvalidInput(__('No file arrived. Choose one and try again.', 'repute'));
    }
}
