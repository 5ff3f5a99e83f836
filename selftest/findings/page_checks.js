// Runs at the end of the page that page.bats makes, and notes the checks that failed on its body.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const shown = () => all('#maps table').filter((table) => table.offsetParent).map((table) => table.caption.textContent);
  const map = (name) => all('#maps table').find((table) => table.caption.textContent.includes(name));
  const open = (button) => {
    button.click();
    const text = document.querySelector('dialog[open]').textContent;
    document.querySelector('dialog button').click();
    return text;
  };
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  const checks = {
    order: () => all('h1, h2').map((heading) => heading.textContent.split(':')[0]).join() ===
      'Memtrix,Findings,Since the baseline,Tests',
    findings: () => all('#findings li').some((item) =>
      item.textContent.includes('crashes when') && item.textContent.includes('even ranks have device memory')),
    changes: () => all('.changes').some((list) => /^New failures.*fake\/one/s.test(list.textContent)),
    squares: () => map('fake/one').querySelectorAll('button').length === 16,
    'no colour needed': () => map('fake/one').querySelector('.new').textContent === '✗ 1' &&
      map('fake/one').querySelector('.pass').textContent === '✓',
    click: () => /8 passed, 1 failed.*count=2\/op=sum.*runtests.*-only=/s.test(open(map('fake/one').querySelector('.new'))),
    closes: () => !document.querySelector('dialog[open]'),
    text: () => open(map('hostile').querySelector('button')).includes('<\/script><img src=x onerror=') &&
      all('img').length === 0 && document.title.startsWith('Memtrix'),
    keyboard: () => {
      const stops = [...map('fake/one').querySelectorAll('button')].filter((button) => button.tabIndex === 0);
      stops[0].focus();
      ['ArrowRight', 'ArrowDown', 'ArrowDown'].forEach(press);
      return stops.length === 1 && document.activeElement.ariaLabel.includes('even=device/odd=reg_host');
    },
    filter: () => {
      const box = document.getElementById('filter');
      box.value = 'TWO';
      box.dispatchEvent(new Event('input'));
      return shown().join() === 'fake/two';
    },
  };
  document.body.dataset.failedChecks = Object.keys(checks).filter((name) => {
    try {
      return !checks[name]();
    } catch {
      return true;
    }
  }).join();
})();
