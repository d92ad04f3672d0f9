import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { DateColumn, findDateColumn, readingsOf } from './dates.js';

function days(values, order = undefined) {
  const column = new DateColumn('dateOrder', order);
  values.forEach((value, at) => column.see({ value, file: 'a.csv', line: at + 2 }));
  return values.map(column.reader());
}

test.each([
  ...[
    '2020-03-22',
    '2020/3/22',
    '20200322',
    '2020-03-22T23:59:59-08:00',
    '2020-03-22 23:59:59.123+00',
    '20200322T235959Z',
  ],
  ...[
    '22/03/2020',
    '3/22/20',
    '22.03.2020 14:05',
    '3/22/2020 2:05:00 PM',
    '22-Mar-20',
    'Mar 22, 2020',
    '22nd MARCH 2020',
  ],
  ...['Sun Mar 22 15:52:45 +0000 2020', 'Sun, 22 Mar 2020 23:52:45 GMT', 'Sunday, March 22, 2020 at 9:00 am'],
  ...['1584892365', '1584892365000', '43912', '43912.75', '২২/০৩/২০২০', '২২ মার্চ ২০২০', ' 2020-03-22 '],
])('%s is 22 March 2020', (value) => expect(days([value])).toEqual(['2020-03-22']));

test('what Intl writes, in several countries’ ways, comes back', async () => {
  const date = fc.date({ min: new Date('1970-01-01'), max: new Date('2068-01-01'), noInvalidDate: true });
  const ways = fc.constantFrom(['en-US', 'mdy'], ['en-GB', 'dmy'], ['en-IN', 'dmy'], ['bn-BD', 'dmy']);
  await fc.assert(
    fc.property(
      date,
      ways,
      fc.constantFrom('short', 'medium', 'long', 'full'),
      (when, [locale, order], dateStyle) => {
        const written = when.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' });
        expect([written, readingsOf(written)[order]]).toEqual([written, when.toISOString().slice(0, 10)]);
      },
    ),
  );
  await fc.assert(fc.property(fc.string({ unit: 'binary' }), (junk) => typeof readingsOf(junk) === 'object'));
});

test('one date settles the order for its whole column', () => {
  expect(days(['01/02/2020', '', '13/02/2020'])).toEqual(['2020-02-01', undefined, '2020-02-13']);
  expect(days(['01/02/2020', '02/13/2020'])).toEqual(['2020-01-02', '2020-02-13']);
  expect(days(['01/02/2020'], 'dmy')).toEqual(['2020-02-01']);
  expect(days(['02/02/2020', 'March 2020', '2020-04'])).toEqual(['2020-02-02', '2020-03-01', '2020-04-01']);
});

test.each([
  [['02/02/2020', '01/02/2020'], /a.csv:3: Nothing shows .* `dateOrder` to dmy/],
  [['13/02/2020', '02/13/2020'], /a.csv:3: .*month first/],
  [['2020-02-30'], /a.csv:2: "2020-02-30" is not a date/],
  [['yesterday'], /is not a date/],
])('%j is refused', (values, message) => expect(() => days(values)).toThrow(message));

test('the date column is found by its name, unless two could be it', () => {
  expect(findDateColumn(['Text', 'user_created', 'Created_At', 'update_date'], 'a')).toBe('Created_At');
  expect(findDateColumn(['text', 'candidate'], 'a')).toBeUndefined();
  expect(() => findDateColumn(['start_date', 'end_date'], 'a')).toThrow('`dateColumn`');
});
