// Starts the games and a browser. xtask names the programs in the environment.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const PATIENCE_MS = 30_000;

export const startBrowser = () => chromium.launch({
    executablePath: process.env.FERRECS_CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});

export const startDemo = (...options) => start(process.env.FERRECS_DEMO, '--explorer', '--particles', '2000', '--port', '0', ...options);
export const startArena = (...options) => start(process.env.FERRECS_ARENA, '--port', '0', ...options);

/** Runs a game on a free loopback port. */
async function start(...command) {
    const child = spawn(process.env.FERRECS_DOTNET, command, { stdio: ['pipe', 'pipe', 'inherit'] });
    const [exited, lines] = [once(child, 'exit'), createInterface(child.stdout)[Symbol.asyncIterator]()];
    process.once('exit', () => child.kill());
    const address = (await lines.next()).value?.match(/http:\S+/)[0];
    assert.ok(address, 'The game ended without printing its address.');
    const call = (path, request) => fetch(address + path, { headers: { 'Content-Type': 'application/json' }, ...request });
    const get = async path => (await call(path)).json();
    const entity = async name => get(`entities/${(await get(`entities?name=${encodeURIComponent(name)}`))[0].index}`);
    const valueIn = (entries, name) => entries.find(entry => `.${entry.name}`.endsWith(`.${name}`))?.value;
    return {
        address, call, get, entity,
        component: async (owner, name) => valueIn((await entity(owner)).components, name),
        resource: async name => valueIn(await get('resources'), name),
        frame: async () => (await get('stats')).frame,
        /** Has the arena run, only poll, or break. */
        tell: mode => (child.stdin.write(`${mode}\n`), lines.next()),
        stop: () => (child.kill(), exited),
    };
}

/** Opens the page for one test, which fails if the page throws, breaks its policy or asks another origin for anything. */
export async function open(test, browser, demo, viewport = { width: 1400, height: 900 }) {
    const context = await browser.newContext({ viewport, colorScheme: 'light' });
    const [page, faults] = [await context.newPage(), []];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', error => faults.push(error.stack));
    page.on('console', message => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()));
    context.on('request', request => request.url().startsWith(demo.address) || faults.push(`The page asked for ${request.url()}`));
    test.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
    });
    await page.goto(demo.address);
    return page;
}

/** Waits until `read()` gives the expected value. */
export async function becomes(read, expected) {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
        try {
            return assert.deepEqual(await read(), expected);
        } catch (error) {
            if (Date.now() > deadline) throw error;
        }
    }
}

/** Waits until the page has drawn `count` more of the world's frames. */
export async function updates(page, count) {
    for (let seen = 0; seen < count; seen++) {
        const frame = await page.textContent('#frame');
        await becomes(async () => await page.textContent('#frame') !== frame, true);
    }
}

export const field = (page, label) => page.getByLabel(label, { exact: true });
export const state = page => page.textContent('#state');
export const title = page => page.locator('.sheet > header h3').allTextContents();

export async function enter(page, label, text) {
    await field(page, label).fill(text);
    await page.keyboard.press('Enter');
}

/** Whether the element's middle is on screen, with nothing over it. */
export const isInView = locator => locator.evaluate(node => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
});

export const labels = page => page.locator('#tree .label').allTextContents();

export async function inspect(page, name) {
    await page.fill('#name', name);
    await becomes(() => labels(page), [name]);
    await page.click('#tree .label');
    await becomes(() => title(page), [name]);
}
